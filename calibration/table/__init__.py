"""A carom table: its cloth, cushion noses and size."""

SHORTEST_MM, LONGEST_MM = 1200, 3700  # that a user may give as its length
