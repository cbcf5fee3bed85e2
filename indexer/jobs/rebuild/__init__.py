"""Copies an archive into a new index, and swaps that in."""
