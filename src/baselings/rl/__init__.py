"""The reinforcement learning that graders and lab share. NumPy only, and no exercise's answer."""
