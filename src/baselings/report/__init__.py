"""Result records for people: in the terminal, and as HTML."""
