"""A version as a file: for people to read, or for another program to perform."""
