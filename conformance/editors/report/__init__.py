"""`spec report`: an implementation report in the manner of RFC 7942."""
