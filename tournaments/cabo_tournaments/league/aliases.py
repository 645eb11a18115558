"""Friendly names that stand for students on public pages."""

import hashlib
from collections.abc import Iterable
from itertools import count

from cabo.text import matching_key

_TRAITS = """Agile Amber Azure Bold Brave Breezy Bright Brisk Calm Cheery Clever Copper Coral Cosmic
Crimson Curious Dapper Daring Dashing Eager Emerald Fearless Festive Frosty Gallant Gentle Golden
Grand Happy Hardy Honest Indigo Jade Jolly Keen Kind Lively Loyal Lucky Lunar Mellow Merry Mighty
Misty Nimble Noble Patient Plucky Polar Quick Rapid Royal Sage Scarlet Serene Silver Solar Spry
Steady Sunny Swift Valiant Witty Zesty"""
_ANIMALS = """Albatross Alpaca Antelope Badger Bison Caribou Cheetah Condor Crane Cricket Dolphin
Dragonfly Eagle Egret Elk Falcon Finch Firefly Flamingo Fox Gazelle Gecko Giraffe Hare Hawk Hedgehog
Heron Ibex Ibis Impala Jaguar Kestrel Kingfisher Koala Lark Lemur Leopard Lion Llama Lynx Magpie
Marmot Meerkat Moose Narwhal Ocelot Octopus Oriole Osprey Otter Owl Pangolin Pelican Penguin Puffin
Puma Raven Salmon Seahorse Sparrow Starling Tiger Toucan Wren"""


class Aliases:
    """Hands out aliases, none of which is taken."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(map(matching_key, taken))
        self._traits, self._animals = _TRAITS.split(), _ANIMALS.split()

    def new(self, secret: str) -> str:
        """Choose by a secret, so that the name cannot be worked out."""
        for attempt in count():
            digest = hashlib.sha256(f"alias {attempt} {secret}".encode()).digest()
            alias = f"{self._traits[digest[0] % 64]} {self._animals[digest[1] % 64]}"
            alias += f" {attempt}" if attempt > 50 else ""
            if matching_key(alias) not in self._taken:
                break
        self._taken.add(matching_key(alias))
        return alias
