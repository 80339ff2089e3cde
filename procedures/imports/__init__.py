"""Other formats, read into bundles. Nothing in a file is run, and nothing that it names is fetched."""
