"""Which figure a player announced for which shot."""
