"""A match as one web page that needs nothing else: no script, font or picture from anywhere."""
