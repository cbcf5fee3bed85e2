"""Labelled articles to a compiled model."""
