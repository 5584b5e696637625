"""Carom balls: their colours, tracks and contacts."""
