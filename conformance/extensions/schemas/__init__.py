"""The JSON Schemas of an extension that is a data file: reading them, the rules that they hold, and applying them."""
