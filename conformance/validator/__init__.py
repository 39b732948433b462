"""Checks documents against a draft and reports every finding."""
