"""Spreads numbered jobs over an executor, and gives their results back in order."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from chimera_rules.diagnostics import error
from chimera_rules.engine.inspect import cores

_T = TypeVar("_T")
_BATCH_SECONDS = 0.25
_LARGEST_BATCH = 2000
_BATCHES_A_WORKER = 4
_CONNECT_SECONDS = 10


def _batch(job: Callable[[range], Iterable[_T]], numbers: range) -> tuple[list[_T], float]:
    began = time.perf_counter()
    return list(job(numbers)), time.perf_counter() - began


def in_order(
    job: Callable[[range], Iterable[_T]], count: int, executor: Executor, workers: int
) -> Generator[_T, None, None]:
    """Only a few batches are in hand at once. After Ctrl-C, those that are done still come."""
    pending: deque[Future[tuple[list[_T], float]]] = deque()
    sent, size, most = 0, 1, workers * _BATCHES_A_WORKER
    try:
        while pending or sent < count:
            while sent < count and len(pending) < most:
                stop = sent + max(1, min(size, (count - sent) // workers))
                pending.append(executor.submit(_batch, job, range(sent, stop)))
                sent = stop
            results, seconds = pending[0].result()
            pending.popleft()
            fitting = int(len(results) * _BATCH_SECONDS / max(seconds, 1e-6))
            size = max(1, min(fitting, 4 * size, _LARGEST_BATCH))
            yield from results
    except KeyboardInterrupt:
        for future in pending:
            if future.done() and not future.cancelled() and not future.exception():
                yield from future.result()[0]
        raise
    except BrokenExecutor:
        raise error("workers", "A worker process has died, perhaps for lack of memory.") from None
    finally:
        for future in pending:
            future.cancel()


def _follow_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive it even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def leave() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=leave, daemon=True).start()


@contextmanager
def local_pool(workers: int) -> Iterator[Executor]:
    """Worker processes. Leaving the block does not wait for their games to end."""
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        yield pool
    finally:
        for process in list(pool._processes.values()):  # noqa: SLF001
            process.terminate()
        pool.shutdown()


@contextmanager
def cluster(address: str) -> Iterator[tuple[Executor, int]]:
    """A Dask cluster, and how many jobs it can run at once."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        hint = 'In a clone of chimera-rules: pip install ".[cluster]"'
        raise error("missing-extra", "Running on a cluster needs Dask.", None, hint) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as failure:
        raise error("workers", f"Cannot reach a Dask scheduler at {address}: {failure}") from None
    with client:
        try:
            yield client.get_executor(pure=False), max(cores(), sum(client.nthreads().values()))
        except KilledWorker as failure:
            raise error("workers", f"The cluster has given up: {failure}") from None
