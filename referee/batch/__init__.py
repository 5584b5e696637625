"""Scoring recordings into files: one or many, here or on a cluster."""
