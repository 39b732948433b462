"""Sends vectors through adapters and logs the graded answers."""
