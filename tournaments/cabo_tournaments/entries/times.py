"""Reading a deadline as people type it, and writing a moment for them."""

import re
import warnings
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo

from cabo.errors import CaboError, UsageError

EXAMPLES = "17:30, 2031-05-20 5:30 PM, 20 May 2031 17:30 Europe/Paris, or none"

_ZONE = re.compile(r"\s\(?([a-z]+(?:/[a-z][\w+-]*)+)\)?$", re.I)
_OFFSET = re.compile(r"\s(?:UTC|GMT|(?:UTC|GMT)? ?([+-])(\d\d?)(?::?([0-5]\d))?)$", re.I)
_OFFSET_FROM_UTC = re.compile(r"\b(?:UTC|GMT) ?(?=[+-]\d)", re.I)
_MIDNIGHT = re.compile(r"(?<![\d:+-])24:00(:00)?(?![\d:])")


def when(moment: datetime, seconds: bool = False) -> str:
    """Write a moment in this machine's zone."""
    return _written(moment.astimezone(), seconds)


def as_understood(moment: datetime) -> str:
    """Write a deadline in the zone that it was typed in, and in this machine's if that differs."""
    if moment.utcoffset() == moment.astimezone().utcoffset():
        return _written(moment)
    return f"{_written(moment)}, which is {when(moment)} here"


def in_spreadsheet(moment: datetime | None) -> str:
    return moment.astimezone().isoformat(" ", "seconds") if moment else ""


def has_passed(deadline: datetime | None) -> bool:
    return deadline is not None and deadline < datetime.now(UTC)


def end_of_minute(moment: datetime) -> datetime:
    return moment.replace(second=59, microsecond=999_999)


def read_deadline(typed: str) -> datetime | None:
    """Return the last instant of the day, minute or second that was typed, or None for "none"."""
    from dateutil import tz

    text = " ".join(typed.split())
    if text.lower() == "none":
        return None
    try:
        text, zone = _without_zone(text)
        moment = _parse(text, zone)
        if zone and moment.tzinfo:
            raise CaboError("names two zones. Keep one.")
        moment = moment.replace(tzinfo=zone or moment.tzinfo or tz.tzlocal())
        if not tz.datetime_exists(moment):
            raise CaboError("never comes: summer time skips that hour. Choose another time.")
        if tz.datetime_ambiguous(moment):
            raise CaboError(
                "comes twice, since the clocks go back in that hour. Give an offset in place of a "
                "zone, such as +01:00, or choose another time."
            )
        moment.astimezone()
    except CaboError as error:
        raise UsageError(f"{typed!r} {error}") from None
    except (ValueError, ArithmeticError, OSError):
        raise UsageError(f"{typed!r} is not a time. Write it as in {EXAMPLES}.") from None
    return moment


def _written(moment: datetime, seconds: bool = False) -> str:
    has_seconds = seconds or moment.second != 59
    zone = moment.tzname() or f"UTC{moment:%z}"
    return f"{moment:%Y-%m-%d at %H:%M}{f':{moment:%S}' if has_seconds else ''} {zone}"


def _without_zone(text: str) -> tuple[str, tzinfo | None]:
    """Split off a zone at the end. After a date alone, dateutil would take an offset for a time."""
    if named := _ZONE.search(text):
        return text[: named.start()], _zone_called(named[1])
    if offset := _OFFSET.search(text):
        size = timedelta(hours=int(offset[2] or 0), minutes=int(offset[3] or 0))
        return text[: offset.start()], timezone(-size if offset[1] == "-" else size)
    return text, None


def _zone_called(name: str) -> tzinfo:
    from zoneinfo import ZoneInfo, available_timezones

    zones = {zone.lower(): zone for zone in available_timezones()}
    if name.lower() not in zones:
        raise CaboError(f"names the zone {name}, which is unknown. Write one such as Europe/Paris.")
    return ZoneInfo(zones[name.lower()])


def _parse(text: str, zone: tzinfo | None) -> datetime:
    """Parse with dateutil in several ways that must agree, since it guesses without a word."""
    from dateutil import parser

    text = re.sub(r"([AP])\.M\b\.?", r"\1M", text.upper())
    # dateutil would take UTC+2 as POSIX does, for two hours behind.
    text, is_midnight = _MIDNIGHT.subn("0:00", _OFFSET_FROM_UTC.sub("", text))

    def read(default: datetime, dayfirst: bool = False, yearfirst: bool = False) -> datetime:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return parser.parse(
                text, default=default, dayfirst=dayfirst, yearfirst=yearfirst, tzinfos=_fixed_zone
            )

    one, other = read(datetime(2000, 1, 1, 0, 0, 0)), read(datetime(2004, 3, 15, 1, 1, 1))
    given = {
        part
        for part in ("year", "month", "day", "hour", "minute", "second")
        if getattr(one, part) == getattr(other, part)
    }
    date_parts = given & {"year", "month", "day"}
    if date_parts and not date_parts >= {"month", "day"}:
        raise CaboError(f"gives only part of a date. Write it as in {EXAMPLES}.")
    today = datetime.combine(datetime.now(zone or one.tzinfo).date(), time())
    moment = read(today)
    days = {parser.parserinfo().weekday(word) for word in re.findall("[A-Z]+", text)}
    if days - {None, moment.weekday()}:
        raise CaboError(f"names the wrong day: {moment.day} {moment:%B %Y} is a {moment:%A}.")
    if not re.match(r"\d{4}\D|\d{8}", text):  # After a whole year, the month always comes next.
        has_short_year = "year" in given and str(moment.year) not in text
        for reading in (read(today, dayfirst=True), read(today, yearfirst=has_short_year)):
            if reading != moment:
                raise CaboError(
                    f"could be {moment.day} {moment:%B %Y} or {reading.day} {reading:%B %Y}. "
                    "Write the year first, as in 2031-05-20, or the month's name."
                )
    if date_parts and "year" not in given and moment.date() < today.date():
        raise CaboError("has passed this year, so it could mean the next. Add the year.")
    if "hour" not in given:
        moment = moment.replace(hour=23, minute=59)
    moment += timedelta(days=is_midnight)
    is_to_the_second = "second" in given and re.search(r":\d\d:\d\d", text)
    return moment.replace(microsecond=999_999) if is_to_the_second else end_of_minute(moment)


def _fixed_zone(name: str | None, offset: int | None) -> tzinfo | None:
    from time import tzname

    if offset is not None:
        return timezone(timedelta(seconds=offset)) if offset else UTC
    if name and name not in tzname:
        raise CaboError(
            f"has {name}, and such letters can stand for several zones. Write UTC, an offset such "
            "as +02:00, or a name such as Europe/Paris."
        )
    return None
