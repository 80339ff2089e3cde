"""Templates, which compose text from the data of a run."""
