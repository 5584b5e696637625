"""The web server behind the pages."""
