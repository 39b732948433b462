"""Talking to implementations, each in a process of its own."""
