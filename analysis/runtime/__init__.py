"""Compiled loops and cached files, which every package uses."""
