"""`spec check`: a draft's examples, JSON Schema and CDDL against its prose."""
