"""People's text: names, Jabber addresses, control characters and wording."""
