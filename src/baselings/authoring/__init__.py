"""For a course's author: generated files, and proof that the course hangs together."""
