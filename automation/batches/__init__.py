"""One run of a procedure for each row of a file."""
