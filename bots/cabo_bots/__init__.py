"""The built-in bots, and other people's bots in processes of their own."""

__all__ = ["built_in"]

TYPE_CHECKING = False  # A bot's process runs this file before it may import anything.
if TYPE_CHECKING:
    from cabo import Bot


def built_in(name: str, seed: int = 0) -> "Bot":
    """Make a built-in bot. The same seed and the same views give the same moves."""
    from cabo_bots import builtin

    return builtin.built_in(name, seed)
