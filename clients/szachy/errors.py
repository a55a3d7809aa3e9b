"""The failure that the application expects, and reports without a traceback."""


class ClientError(Exception):
    """The message is one line for the player."""
