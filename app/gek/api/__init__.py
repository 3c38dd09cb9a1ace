"""The HTTP service. It only reads."""
