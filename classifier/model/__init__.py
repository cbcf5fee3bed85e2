"""A trained model: its tables, its answers and its file."""
