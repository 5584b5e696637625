"""From timed frames to shots. Knows no rule."""
