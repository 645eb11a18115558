"""A terminal's bytes as text that Textual can take, whatever the terminal sends."""

import codecs
import re

_OLD_MOUSE = re.compile(rb"\x1b\[M(.{0,3})", re.S)


class KeyDecoder:
    """UTF-8, with any other byte read as Latin-1, and old mouse reports turned into new ones."""

    def __init__(self) -> None:
        self._held = b""

    def decode(self, data: bytes) -> str:
        """Empty `data` says that nothing more came, so what was held back is whole."""
        pending, self._held, is_final = self._held + data, b"", not data
        pending = _OLD_MOUSE.sub(lambda found: self._mouse(found, is_final), pending)
        text, used = codecs.utf_8_decode(pending, "surrogateescape", is_final or bool(self._held))
        self._held = pending[used:] + self._held
        return re.sub("[\udc80-\udcff]", _as_latin_1, text)

    def _mouse(self, found: re.Match[bytes], is_final: bool) -> bytes:
        if len(found[1]) < 3:
            self._held = b"" if is_final else found[0]
            return b""
        button, x, y = (byte - 32 for byte in found[1])
        if min(x, y) < 1 or button < 0:  # Past the last column that it can name.
            return b""
        is_release = button & 0b1100011 == 0b11
        return b"\x1b[<%d;%d;%d%b" % (
            button & ~0b11 if is_release else button,
            x,
            y,
            b"m" if is_release else b"M",
        )


def _as_latin_1(stray: re.Match[str]) -> str:
    character = chr(ord(stray[0]) - 0xDC00)
    return character if character.isprintable() else ""
