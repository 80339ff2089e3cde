"""
Learns the resolver's weights: `make weights`.

It scans apps that are installed by name, changes their pages as releases do, and fits the weights.
It never sees an old version of an app, MLflow or the relocation data, which are for measuring.
"""
