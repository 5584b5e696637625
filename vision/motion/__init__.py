"""How balls move, and which stories of a shot fit their sightings. Pure, and sees no pixel."""
