"""Running students' code in a process of its own."""
