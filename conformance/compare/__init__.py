"""Comparing two vCons by meaning."""
