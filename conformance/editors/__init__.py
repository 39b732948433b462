"""Tools for the editors of the draft."""
