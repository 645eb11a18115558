"""The link for phones, as words and as a QR code."""

from cabo_net.phrase import Words, _, joined, labelled

UNENCRYPTED = _(
    "Phones use plain HTTP: whoever can read this Wi-Fi's traffic can see their cards and take "
    "their seats."
)
_QUIET_ZONE, _MOST_MODULES = 4, 38


def qr_lines(link: str) -> list[str]:
    """Draw a QR code in half blocks, for white on black. The usual link takes 19 lines."""
    import segno

    code = segno.make_qr(link, error="L")
    border = max(2, min(_QUIET_ZONE, (_MOST_MODULES - len(code.matrix)) // 2))
    rows = [list(row) for row in code.matrix_iter(border=border)]
    pairs = zip(rows[::2], [*rows[1::2], [0] * len(rows)])
    return ["".join("█▀▄ "[2 * upper + lower] for upper, lower in zip(*pair)) for pair in pairs]


def caution(link: str) -> Words:
    return "" if link.startswith("https:") else UNENCRYPTED


def link_words(link: str, with_code: bool) -> Words:
    """Present the link in a terminal that is written line by line."""
    code = qr_for_terminal(link) if with_code else ""
    return joined("\n", [code, labelled(_("Phones"), link), caution(link)])


def qr_for_terminal(link: str) -> str:
    return "\n".join(f"\x1b[97;40m{line}\x1b[0m" for line in qr_lines(link))
