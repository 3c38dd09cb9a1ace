"""Statistics and figures over scored tables."""
