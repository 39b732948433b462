"""`spec diff`: what changes between two revisions, and what that does to documents."""
