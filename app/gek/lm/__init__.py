"""Language models: text in, a number per word out."""
