"""The formulas, as short functions over arrays. No SQL, no HTTP, no files."""
