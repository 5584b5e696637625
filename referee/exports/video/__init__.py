"""A match as a video, with its trails, contacts, calls and score drawn in."""
