"""From a picture to where things are, in millimetres."""
