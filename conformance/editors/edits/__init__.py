"""`spec changes`: what an edited draft changes in the revision that it started from."""
