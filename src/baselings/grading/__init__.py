"""From answers to a result record: what graders are written with, and what runs them."""
