"""Experiments with the learner's own functions, written up as one page."""
