"""Grades one answer of an implementation."""
