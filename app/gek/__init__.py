"""The gek service: the model, its store and its interfaces."""
