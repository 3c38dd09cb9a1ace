"""What the user typed, as lexemes and events."""
