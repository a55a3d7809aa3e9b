"""Chess moves as text, for the server and the clients alike."""
