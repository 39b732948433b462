"""The reference upgrade of an unsigned vCon to a later syntax."""
