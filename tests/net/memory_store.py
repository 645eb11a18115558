"""A table's save, held in memory."""

import msgspec

from cabo import Record
from cabo_net.saves.setup import Setup


class MemoryStore:
    def __init__(self):
        self.setup = self.record = None
        self.archived = []
        self.before_write = self.after_write = lambda: None

    def write_setup(self, setup):
        self.before_write()
        self.setup = msgspec.json.encode(setup)
        self.after_write()

    def write_record(self, record):
        self.before_write()
        self.record = record.to_json()
        self.after_write()

    def archive(self, record):
        self.archived.append(record)

    def load(self):
        record = self.record and Record.from_json(self.record)
        return msgspec.json.decode(self.setup, type=Setup), record
