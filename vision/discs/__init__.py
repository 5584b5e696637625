"""Crokinole: discs at rest and in flight."""
