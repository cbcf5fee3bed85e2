"""Reads and writes of an archive's articles and models."""
