"""A scene as data, and the script and styles that draw it: for phones and for replays."""

from pathlib import Path

TABLE_FILES = Path(__file__).parent / "static"
