"""Speed and memory, beside other tools. Run with ``make bench``."""
