"""A table's chat, as one person has read it."""

from collections import deque

from cabo_net.messages import Said


class ChatLog:
    """The latest lines, and how many of them are unread."""

    def __init__(self) -> None:
        self.lines, self.unread = deque[Said](maxlen=100), 0

    def add(self, said: Said, is_own: bool) -> None:
        self.lines.append(said)
        if self.unread or not is_own:
            self.unread += 1

    def read(self) -> list[Said]:
        """Return the unread lines, and mark them as read."""
        unread, self.unread = self.unread, 0
        return list(self.lines)[max(0, len(self.lines) - unread) :]
