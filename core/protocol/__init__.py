"""What clients and the server say to each other. The extension's types are generated from these models."""
