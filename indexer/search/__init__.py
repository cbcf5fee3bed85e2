"""From a typed query to hits and facets."""
