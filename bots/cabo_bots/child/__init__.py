"""What runs inside a Python bot's own process. Each import here is paid for at every start."""
