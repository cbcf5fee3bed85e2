"""Words to terms, in Python and as token filters."""
