"""Tags: none, one or several for an article."""
