"""Reading students' work, without running any of it."""
