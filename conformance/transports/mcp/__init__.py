"""Servers that offer their tools through the Model Context Protocol."""
