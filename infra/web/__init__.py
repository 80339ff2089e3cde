"""What every view and form of the portal uses."""
