"""Refereeing a match as it is played."""
