"""A file for each question and look-up, named after it. None imports another."""
