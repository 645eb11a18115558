"""Deadline night: a class submits from one address, while the league is killed and started again.

Each student is a process of its own that runs the code of `cabo submit`. They are forked, since
300 Pythons cannot start within a minute on the cores that the league needs.
"""

import multiprocessing
import os
import random
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Thread
from time import sleep, time
from typing import NamedTuple

from benchmarks.commands import CABO, SCRIPT
from cabo import CaboError
from cabo_bots.bundle import Bundle, File
from cabo_net.contest.submitting import Submitter
from cabo_net.lan.addresses import Address
from cabo_net.messages import Submission
from cabo_tournaments.league.folder import League

SLOW = "\nimport time\nquick = act\ndef act(view):\n    time.sleep(0.5)\n    return quick(view)\n"
BROKEN = ["\ndef act(", "\nimport nobody_has_this", "\ndef act(view): return 1 / 0"]
FOLDER, CODE = Path("night"), "K7QM2X"


class Student(NamedTuple):
    """What one student saw. The times are by the clock."""

    is_broken: bool
    began: float
    acknowledged: float | None
    receipt: str
    accepted: bool | None


class Night(NamedTuple):
    """The students, and the stretches in which the league was down."""

    students: list[Student]
    downs: list[tuple[float, float]]

    def lost(self) -> list[int]:
        """List the students who hold a receipt, and have neither their entry nor a reason."""
        league = League(FOLDER)
        ledger, people = league.inbox.ledger(), league.config().people
        refused = {each.name for each in league.inbox.spool.refusals() if "raised" in each.cause}

        def is_settled(student: Student, name: str) -> bool:
            if not (claim := ledger.claim(name)):
                return student.is_broken and name in refused
            is_same = claim.history[0].fingerprint[:12] in student.receipt
            return is_same and claim.versions == 1 and not student.is_broken

        return [
            number
            for number, (student, person) in enumerate(zip(self.students, people))
            if student.acknowledged and not is_settled(student, person.entry)
        ]

    def waits(self, without_downs: bool) -> list[float]:
        """Return each student's seconds until the receipt, shortest first."""
        waits = []
        for student in self.students:
            began, end = student.began, student.acknowledged or float("inf")
            down = sum(max(0, min(end, up) - max(began, killed)) for killed, up in self.downs)
            waits.append(end - began - (down if without_downs else 0))
        return sorted(waits)


def run() -> str:
    night = play(people=300, seconds=60, kills=5, slow=15, seed=1)
    lines = [
        f"deadline     {sum(bool(each.acknowledged) for each in night.students)} of 300 "
        f"acknowledged, {len(night.lost())} lost (target 0), "
        f"{sum(each.accepted is not None for each in night.students)} told their verdict; killed "
        f"{len(night.downs)} times, and down for {sum(up - at for at, up in night.downs):.1f} s"
    ]
    for what, without_downs in (("while it is up", True), ("with the restarts", False)):
        waits = night.waits(without_downs)
        lines.append(
            f"  {what}: {sum(wait <= 2 for wait in waits) / 300:.1%} within 2 s (target 99%), "
            f"median {waits[150]:.2f} s, at most {waits[-1]:.2f} s"
        )
    return "\n".join(lines)


def play(people: int, seconds: float, kills: int, slow: int, seed: int) -> Night:
    """Have everybody submit within so many seconds. One in ten sends a broken bot."""
    rng, context = random.Random(seed), multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    Path("night.csv").write_text("\n".join(["name", *(f"Student {n}" for n in range(people))]))
    endings = [*[SLOW] * slow, *rng.choices(BROKEN, k=people // 10), *[""] * people][:people]
    rng.shuffle(endings)
    events: list[tuple[float, int | None]] = [(rng.uniform(0, seconds), n) for n in range(people)]
    events += [(rng.uniform(0, 1.2 * seconds), None) for _ in range(kills)]
    with _served() as league:
        config, answers = League(FOLDER).config(), {}
        address, start = Address("127.0.0.1", config.port or 0), time()
        for at, number in sorted(events, key=lambda event: event[0]):
            sleep(max(0, start + at - time()))
            if number is None:
                league.restart()
                continue
            source = f"# {number}\n{SCRIPT.read_text()}{endings[number]}"
            answers[number], answer = context.Pipe(duplex=False)
            arguments = address, config.people[number].token, source, Path.cwd(), answer
            context.Process(target=_submit, args=arguments, daemon=True).start()
            answer.close()
        students = [Student(endings[n] in BROKEN, *answers[n].recv()) for n in range(people)]
    return Night(students, league.downs())


def _submit(address: Address, token: str, source: str, folder: Path, answer: Connection) -> None:
    os.environ["CABO_HOME"] = str(folder / "homes" / token)
    receipts: list[tuple[float | None, str]] = []
    submission = Submission("mine", Bundle(False, [File("mine.py", source.encode())]), token)
    submitter = Submitter(submission, lambda text: receipts.append((time(), text)), lambda _: None)
    began, accepted = time(), None
    try:
        accepted = submitter.submit(address, CODE).accepted
    except CaboError as error:
        print(error)
    answer.send((began, *(receipts or [(None, "")])[0], accepted))


class _League:
    """`cabo league serve`, and when each of its lives began to take entries."""

    def __init__(self) -> None:
        self._killed: list[float] = []
        self._ready: list[float] = []
        self._start()
        while not self._ready:
            assert self.process.poll() is None, "The league did not start."
            sleep(0.05)

    def restart(self) -> None:
        self._killed.append(time())
        self.process.kill()
        self.process.wait()
        self._start()

    def downs(self) -> list[tuple[float, float]]:
        ends = [*self._killed[1:], float("inf")]
        return [
            (killed, min([end, *(ready for ready in self._ready if ready > killed)]))
            for killed, end in zip(self._killed, ends)
        ]

    def _start(self) -> None:
        flags = ["--bind", "127.0.0.1", "--port", "0", "--web-port", "0", "--code", CODE]
        command = [CABO, "league", "serve", str(FOLDER), "--roster", "night.csv", *flags]
        # Linux shares time between sessions, and a real league is not in its students' one.
        self.process = subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            start_new_session=True,
        )
        Thread(target=self._read_log, args=[self.process], daemon=True).start()

    def _read_log(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdout
        with process.stdout as log:
            for line in log:
                if line.startswith("Address:"):
                    self._ready.append(time())


@contextmanager
def _served() -> Iterator[_League]:
    league = _League()
    try:
        yield league
    finally:
        league.process.kill()
        league.process.wait()
