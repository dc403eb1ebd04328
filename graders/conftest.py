from baselings.grading.fixtures import answer, answers, pytest_runtest_setup, recorded, seed

__all__ = ["answer", "answers", "pytest_runtest_setup", "recorded", "seed"]
