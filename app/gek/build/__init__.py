"""From a snapshot to a version: thresholds, events, vectors and training."""
