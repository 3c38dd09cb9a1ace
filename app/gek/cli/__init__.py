"""The `gek` command. Heavy imports wait until a command runs."""
