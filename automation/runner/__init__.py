"""Runs a procedure unattended: headless Chromium has the real extension, and a driver acts as its user."""
