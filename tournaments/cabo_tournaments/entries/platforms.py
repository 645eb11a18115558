"""How each learning platform names the files in its download."""

from typing import NamedTuple


class Layout(NamedTuple):
    """One platform's download.

    A file's path is matched against the patterns in turn. These groups have a meaning:

    - `name` and `id` say whose it is, and `member` who in a team handed it in.
    - `file` is the path that the student gave it.
    - `time` says which hand-in it is part of, and `upload` is a number that grows with time.
    - `late` is a mark on a late file.
    - `receipt` is the platform's own note, whose first line may read "Name: Ann Alder (aalder)".
    """

    platform: str
    patterns: tuple[str, ...]
    repeat: str = ""
    """What the platform adds before the ending of a file name that a student has used already."""
    share: float = 0.0
    """The share of the top files and folders with code that must fit. Above 0 for a layout that
    other names can fit by chance."""
    mark: str = ""
    """A folder that each student's folder must hold."""
    after_title: str = ""
    """Where `name` is the assignment's title and a login: what stands between the two."""
    says_late: bool = False


_ILIAS_FILE = r"/(?P<late>(Late[ _]Submission|Versp\w+[ _]Abgabe)[ _]-[ _])?(?P<file>.+)"
_ILIAS_TEAM = r"(Team|[EÉ]quip[aeo]|Groupe|Gruppe|Squadra|T[yý]m|Zesp\w+|Csapat)"
_NO_DASH = r"((?! - )[^/])"

LAYOUTS = (
    Layout(
        "Moodle",  # The default group has no ID.
        (r"(?P<name>[^/]+?)(_(?P<id>\d+))?_assignsubmission_[a-z]+_?/?(?P<file>.*)",),
    ),
    Layout(
        "Blackboard",  # The word before the time is "attempt", in the course's language.
        (
            r"(?P<name>[^/]+?_[^/]+?)_[^\W\d_]+_(?P<time>\d{4}(-\d\d){5})"
            r"(_(?P<file>.+)|(?P<receipt>\.txt))",
        ),
        repeat=r" ?\(\d{1,3}\)",
        share=0.5,
        after_title="_",
    ),
    Layout(
        "Brightspace",
        (
            rf"(?P<id>\d+)-\d+ - (?P<name>[^/]+?) - (?P<time>(?={_NO_DASH}*20\d\d){_NO_DASH}+"
            r"\d\d(\s?[ap]\.?\s?m\.?)?)(/| - )(?P<file>.+)",
        ),
    ),
    Layout(
        "Canvas",
        tuple(
            rf"{who}_((?P<upload>\d{{1,18}})_(?P<file>.+)|(text|link)\.html)"
            for who in (
                r"(?P<late>LATE_)?(?P<name>anon_(?P<id>[a-z0-9]{5}))",
                r"(?P<name>[^/]+?)_(?P<late>LATE_)?(?P<id>\d+)",
            )
        ),
        repeat=r"-([1-7]|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})",
        share=0.5,
        says_late=True,
    ),
    Layout(
        "ILIAS",  # A person's folder has their two names, their login and their number.
        (
            rf"(?P<name>{_ILIAS_TEAM}[ _](?P<id>\d+))/(?P<member>[^/]+_[^/]+_\d+){_ILIAS_FILE}",
            rf"(?P<name>[^/]+_[^/]+_[^/]+)_(?P<id>\d{{3,}}){_ILIAS_FILE}",
        ),
        repeat=r"[ _]\(\d{1,3}\)",
        share=1.0,
    ),
    Layout(
        "GitHub Classroom",
        (r"(?P<name>[^/]+)/(?P<file>.+)",),
        share=1.0,
        mark=r"\.git(hub)?",
        after_title="-",
    ),
)

MONTHS = (
    "jan|ene|gen|sty|oca",
    "feb|fev|lut|sub",
    "mar|maa|mrt|mrz",
    "apr|avr|abr|kwi|nis",
    "may|mai|mei|maj|mag",
    "jun|juin|giu|cze|haz",
    "jul|juil|lug|lip|tem",
    "aug|aou|ago|sie|agu",
    "sep|set|wrz|eyl",
    "oct|okt|out|ott|paz|eki",
    "nov|lis|kas",
    "dec|dez|dic|des|gru|ara",
)
"""How each month's name begins, without accents. Brightspace uses the teacher's language."""
