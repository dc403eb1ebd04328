"""Building the handout, the nbgrader course and the Gradescope autograder from one source."""
