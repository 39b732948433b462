"""How many faults in a real library the suite catches. docs/strength.md has the method."""
