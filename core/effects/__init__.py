"""Deciding from a step's effects whether it writes, and whether its write worked."""
