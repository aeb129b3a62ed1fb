"""What test_manual.py needs to run the examples of README.md and docs/."""
