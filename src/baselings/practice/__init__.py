"""The commands for a student or a learner at work."""
