"""Tournaments between bots: schedule, run, store, rate and report."""
