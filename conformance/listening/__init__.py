"""Standing in for the server that a producer posts its vCons to."""
