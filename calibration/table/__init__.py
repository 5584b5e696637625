"""A carom table: its cloth, cushion noses and size."""
