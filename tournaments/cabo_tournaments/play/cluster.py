"""Playing batches on a Dask cluster. Each job carries its bots, so no shared disk is needed."""

import re
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from cabo import CaboError
from cabo_bots.bundle import Bundle
from cabo_bots.sandbox.confine import why_unconfined
from cabo_tournaments.play.batch import Job, play_batch
from cabo_tournaments.play.workers import Pool, Workers
from cabo_tournaments.store.results import BatchResult, Pace

CONNECT_SECONDS = 5


@contextmanager
def cluster_workers(
    address: str, tls: Path | None, tell: Callable[[str], None], tell_slow: Callable[[Pace], None]
) -> Iterator[Workers]:
    """Connect to a Dask cluster. `tls` is a folder with ca.pem, cert.pem and key.pem."""
    if address.startswith("tls://") != bool(tls):
        raise CaboError("An address that starts with tls:// and --tls DIR go together. Give both.")
    for name in ("ca.pem", "cert.pem", "key.pem"):
        if tls and not (tls / name).is_file():
            raise CaboError(f"There is no {tls / name}. --tls names the folder with the TLS files.")
    try:
        import distributed
    except ImportError:
        raise CaboError(
            "--scheduler needs Dask. Install Cabo again with its cluster extra, as in: "
            "pip install '.[cluster]', or: pipx inject cabo distributed"
        ) from None
    dask: Any = distributed
    security = tls and dask.Security(
        tls_ca_file=str(tls / "ca.pem"),
        tls_client_cert=str(tls / "cert.pem"),
        tls_client_key=str(tls / "key.pem"),
        require_encryption=True,
    )
    client = dask.Client.__new__(dask.Client)
    try:
        client.__init__(address, timeout=CONNECT_SECONDS, security=security, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        client.status = "closed"  # Or its finaliser waits for seconds, and prints a traceback.
        raise CaboError(
            f"No Dask scheduler answers at {address} ({error}). Is it running, and do both ends "
            "use the same TLS files?"
        ) from None
    if not client.nthreads():
        tell(f"The scheduler at {address} has no workers yet. Waiting for one.")
    executor, ours = client.get_executor(pure=False), version("cabo")

    def submit(job: Job) -> Future[BatchResult]:
        bundles = [Bundle.of(entry.path) if entry.path else None for entry in job.entries]
        future: Future[BatchResult] = executor.submit(_play_remotely, job, bundles, ours)
        return future

    named = set[str]()

    def play_here(job: Job, result: BatchResult) -> Future[BatchResult] | None:
        """Play a batch again here, since a worker may fail to run a bot that we admitted."""
        suspects = {
            entry.name: seat.forfeit
            for game in result.games
            for entry, seat in zip(job.entries, game.seats)
            if seat.forfeit and _may_be_the_workers_fault(seat.forfeit)
        }
        for name in sorted(suspects.keys() - named):
            named.add(name)
            tell(
                f"{name} failed on a worker ({suspects[name]}). That worker may lack something, so "
                "such batches are played again on this machine."
            )
        return here.submit(play_batch, job) if suspects else None

    def size() -> int:
        return max(1, sum(client.nthreads().values()))

    try:
        with Pool(None) as here:
            yield Workers(submit, size, tell_slow, play_again=play_here)
    except (CancelledError, dask.KilledWorker, dask.comm.CommClosedError) as error:
        raise CaboError(f"The cluster failed ({type(error).__name__}: {error}).") from None
    finally:
        client.close()


def _may_be_the_workers_fault(forfeit: str) -> bool:
    """Return whether a missing library could be the cause: a program exits, and a script raises."""
    return bool(re.match("load:|exit:|crash: raised (ModuleNotFound|Import)Error", forfeit))


def _play_remotely(job: Job, bundles: list[Bundle | None], wanted: str) -> BatchResult:
    if version("cabo") != wanted:
        raise CaboError(f"A worker has Cabo {version('cabo')}. Install {wanted} there.")
    if job.limits.confined and any(bundles) and (reason := why_unconfined(job.limits)):
        # A bot that could reach the scheduler's port could run code on every worker.
        raise CaboError(f"A worker cannot confine bots: {reason}. Take it out of the cluster.")
    with tempfile.TemporaryDirectory(prefix="cabo-job-", ignore_cleanup_errors=True) as folder:
        entries = [
            entry.at(bundle.unpack(Path(folder, str(seat)))) if bundle else entry
            for seat, (entry, bundle) in enumerate(zip(job.entries, bundles))
        ]
        return play_batch(job._replace(entries=entries))
