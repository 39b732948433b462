"""Documents made from the format description, with verdicts that are known by construction."""
