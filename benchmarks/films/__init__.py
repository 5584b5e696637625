"""Renders play on random tables and boards, with exact labels, from the drawings that the finders learnt on."""
