"""The one way into a match: it takes what was seen and said, and appends that to the log."""
