"""Speeds and large simulations. See docs/accuracy-and-speed.md."""
