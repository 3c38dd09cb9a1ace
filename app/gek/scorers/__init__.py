"""The models of thematic fit, and an event's scores from either."""
