"""One function per question: rows in, rows out. Every interface calls these."""
