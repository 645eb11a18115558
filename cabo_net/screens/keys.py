"""A terminal's bytes as text that Textual can take, whatever the terminal sends."""

import codecs
import re

_OLD_MOUSE = re.compile(rb"\x1b\[M(.{0,3})", re.S)


class KeyDecoder:
    """Decodes keys, drops bytes that are none, and turns old mouse reports into new ones."""

    def __init__(self, encoding: str) -> None:
        self._decode, self._held = codecs.getincrementaldecoder(encoding)("ignore").decode, b""

    def decode(self, data: bytes) -> str:
        """Return the text so far. Empty `data` says that nothing more is coming for now."""
        pending, self._held, is_final = self._held + data, b"", not data
        return self._decode(_OLD_MOUSE.sub(lambda found: self._mouse(found, is_final), pending))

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
