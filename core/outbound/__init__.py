"""What Stepmark sends by itself: e-mail and webhooks."""
