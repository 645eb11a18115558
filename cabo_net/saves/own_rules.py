"""House rules that the user has saved under a name, as files that can be passed on."""

import json
import os
import re
import unicodedata
from pathlib import Path

from msgspec.structs import asdict

from cabo import Rules, files
from cabo.rules import PRESETS, load_rules
from cabo.text import MAX_NAME, matching_key
from cabo_bots.bundle import is_safe_name
from cabo_net import home
from cabo_net.phrase import TranslatedError, _

_NAME = re.compile(rf"\w[\w '-]{{0,{MAX_NAME - 1}}}")


def saved() -> dict[str, Path]:
    return {path.stem: path for path in sorted(home.folder("rules").glob("*.toml"))}


def path_of(name: str) -> Path | None:
    return next((p for n, p in saved().items() if matching_key(n) == matching_key(name)), None)


def save(name: str, rules: Rules) -> None:
    """Save the rules, in place of any that have that name."""
    name = unicodedata.normalize("NFC", name.strip())
    is_fit = _NAME.fullmatch(name) and is_safe_name(name, everywhere=True)
    if not is_fit or files.keyword(name) in PRESETS:
        raise TranslatedError(_("Choose another name, of letters, digits, spaces and dashes."))
    usual = asdict(PRESETS["standard"]) | {"reset_to": rules.score_limit // 2}
    lines = (f"{k} = {json.dumps(v)}\n" for k, v in asdict(rules).items() if v != usual[k])
    path = path_of(name) or home.folder("rules") / f"{name}.toml"
    try:
        files.write_private(path, "".join(["format = 1\n", *lines]).encode())
    except OSError as error:
        words = _("Cannot save to {path}: {reason}")
        raise TranslatedError(words.format(path=path, reason=error.strerror)) from None


def find_rules(typed: str | None) -> Rules:
    """Find the rules that `--rules` names: a preset, a file, or saved rules."""
    typed = typed or "standard"
    is_plain = files.keyword(typed) in PRESETS or os.path.isfile(typed)
    return load_rules(typed if is_plain else str(path_of(typed) or typed))
