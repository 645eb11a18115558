"""The rules of Cabo: games, views, moves and records."""

from cabo.bot import Bot
from cabo.deck import DECK, POWERS
from cabo.errors import CaboError, IllegalMove
from cabo.game import Game
from cabo.record import Record
from cabo.rules import Rules
from cabo.view import Event, View

__all__ = [
    "DECK",
    "POWERS",
    "Bot",
    "CaboError",
    "Event",
    "Game",
    "IllegalMove",
    "Record",
    "Rules",
    "View",
]
