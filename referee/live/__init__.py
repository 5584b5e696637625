"""Refereeing as it happens, and the pages that show it."""
