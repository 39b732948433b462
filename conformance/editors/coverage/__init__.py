"""`spec coverage`: which of a draft's BCP 14 sentences are tested, and which have changed."""
