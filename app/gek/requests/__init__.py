"""Parameters, a table's fields, the answer's columns, and the one path that runs a question."""
