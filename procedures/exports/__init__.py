"""Export formats: documents for people to read, and scripts for other programs to run."""
