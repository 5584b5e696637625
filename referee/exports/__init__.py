"""A scored match as something to keep or share: JSON, a spreadsheet, match notation, a report or a video."""
