"""The description of each revision of the core draft."""
