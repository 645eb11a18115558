"""What the report and a league's pages are both made of."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import jinja2
from markupsafe import Markup

from cabo.record import winners_despite
from cabo.text import clean_name
from cabo_net.browser import TABLE_FILES
from cabo_net.browser.picture import picture_of, table_words
from cabo_net.contest.standings_words import counted, isolated, level_ranks
from cabo_net.phrase import joined
from cabo_net.viewer.narration import note_of
from cabo_net.viewer.replay import ReplayOptions, frames, player_names, remarks
from cabo_net.words.language import ENGLISH
from cabo_tournaments.rating.ratings import MEAN

STATIC = (Path(__file__).parent / "static", TABLE_FILES)


class Scale(NamedTuple):
    """The axis along which ratings are drawn."""

    low: int
    high: int

    @classmethod
    def spanning(cls, rows: Sequence[Any]) -> "Scale":
        ends = [end for row in rows if row.rating is not None for end in (row.low, row.high)]
        return cls(min(ends, default=MEAN), max(ends, default=MEAN))

    @property
    def ticks(self) -> range:
        step = next(
            (s for s in (10, 25, 50, 100, 250, 500) if (self.high - self.low) / s <= 5), 1000
        )
        return range(-(-self.low // step) * step, self.high + 1, step)

    def at(self, rating: float) -> float:
        """Return a rating's position on the scale, in percent."""
        return round(100 * max(0, min(1, (rating - self.low) / max(self.high - self.low, 1))), 1)


def render(template: str, **facts: object) -> str:
    return _templates().get_template(template).render(**facts)


def replay_of(study: ReplayOptions) -> dict[str, Any]:
    """Build the data for replay.js. To stay small, a frame holds only what has changed."""
    record, seat = study.record, study.seat
    seen = frames(record, seat, study.prints)
    advice = (
        {each.frame: each for each in remarks(record, seat, seen, len(seen))}
        if study.coach and seat is not None
        else {}
    )
    changes, last = [], dict[str, Any]()
    winners = tuple(winners_despite(record.replay(), record.forfeits))
    for index, frame in enumerate(seen):
        remark = advice.get(index)
        scene = remark.scene if remark else frame.scene
        whole = picture_of(scene, winners if frame is seen[-1] else ()) | {
            "move": frame.step,
            "says": ENGLISH(joined(" ", [*frame.log, note_of(frame.scene)])),
            "printed": "\n".join(line.strip() for line in frame.printed),
            "advice": ENGLISH(joined(" ", remark.words)) if remark else "",
        }
        changes.append({k: v for k, v in whole.items() if k not in last or last[k] != v})
        last = whole
    names = player_names(record)
    forfeits = [
        f"{isolated(names[each.seat])} forfeits this game ({clean_name(each.reason, 600)})."
        + ("" if each.step is None else f" A bot plays for it from move {each.step + 1}.")
        for each in record.forfeits
    ]
    return {"names": names, "seat": seat, "forfeits": " ".join(forfeits), "frames": changes}


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    templates.filters |= {"counted": counted, "in_link": lambda text: quote(text, safe="")}
    templates.globals |= {
        "inlined": _inlined,
        "level": level_ranks,
        "table_words": table_words(ENGLISH),
    }
    return templates


def _inlined(*names: str) -> Markup:
    """Join our own files into one. A module's imports are the files before it."""
    paths = {path.name: path for folder in STATIC for path in folder.iterdir()}
    text = "\n".join(paths[name].read_text(encoding="utf-8") for name in names)
    return Markup(re.sub(r"^import .*\n", "", text, flags=re.M))
