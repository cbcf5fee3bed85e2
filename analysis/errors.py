"""The one base error. It lives here because every other package may import this one."""


class RootdexError(Exception):
    """A fault that the user can fix. Its message names the cause and the remedy."""
