"""The formats that build servers and code scanners take."""
