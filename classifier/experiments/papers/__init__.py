"""The experiments of two papers, repeated."""
