-- A conversation is on both parties' shelves. Indexing one of the two halves the cost of a message.
CREATE INDEX shelves_by_peer ON shelves (owner, peer, id) WHERE owner <= peer;

-- A room's messages, by nick.
CREATE INDEX archive_by_nick ON archive (sender, resource, id) WHERE sender = recipient;
