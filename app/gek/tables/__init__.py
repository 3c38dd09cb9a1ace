"""Users' tables, read as people save them and written back untouched."""
