"""What each game adds to live play. Its other half is a module in `pages/games`."""
