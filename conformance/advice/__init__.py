"""Where the names and values that producers really write belong in the draft. `validate` and `migrate` share it."""
