"""What every page of the portal and the admin shares."""
