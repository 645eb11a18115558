"""Sending entries to an inbox or a league in this process, without a network."""

from datetime import UTC, datetime

from cabo_bots.bundle import Bundle, File
from cabo_bots.sandbox.limits import Limits
from harness import CALLER


def script(source=CALLER):
    return Bundle(False, [File("x.py", source.encode())])


def receive(service, name="mine", key="ana", files=CALLER, arrived=None, token=""):
    """Returns the receipt of an entry that then waits in the spool."""
    sender = service.identify(name, key, token, "127.0.0.1")
    bundle = script(files) if isinstance(files, str) else files
    return service.receive(sender, bundle, arrived or datetime.now(UTC))


def check(service):
    service.check_waiting(Limits(), lambda _: None)


def send(service, *details, **more):
    """Returns the receipt with its verdict."""
    sender = receive(service, *details, **more).sender
    check(service)
    return service.inbox.spool.receipts(sender.name, sender.owner)[-1]


def enter(service, name="mine", key="ana", files=CALLER, arrived=None, token=""):
    """Like `send`, but without the time that a check takes."""
    receipt, inbox = receive(service, name, key, files, arrived, token), service.inbox
    version = inbox.enter(receipt, inbox.spool.files_of(receipt))
    return inbox.spool.settle(receipt, "It passed.", version)


def set_deadline(service, moment):
    with service.inbox.editing() as ledger:
        ledger.deadline = moment


def day(number):
    return datetime(2020, 1, number, 12, tzinfo=UTC)
