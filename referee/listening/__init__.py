"""Hearing which figure a player announces."""
