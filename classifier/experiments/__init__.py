"""Scoring configurations on held-out articles: one, a grid, or a search within a size."""
