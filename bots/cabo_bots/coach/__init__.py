"""Hints during a game, and costly moves after it. `expert` judges, and the coach says why."""
