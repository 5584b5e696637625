"""From shots and what the players say to calls and scores. Pure: no files, clocks or pictures."""
