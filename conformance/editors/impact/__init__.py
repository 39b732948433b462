"""`spec impact`: what a file of changes does to vectors, to a corpus and to implementations."""
