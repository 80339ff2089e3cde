"""What is on a screen, where it is, and whether it is what a step expects. Pure: no Django, no I/O."""
