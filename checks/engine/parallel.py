"""Shares units of work among processes."""

from __future__ import annotations

import gc
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from checks.source.git import SourceError

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# Elsewhere a new process has to import everything again, which a small job does not repay.
FORKS = sys.platform == "linux"

_work: Callable[[Any], Any]  # in a worker process


def in_processes(
    prepare: Callable[[], Callable[[Item], Outcome]], items: Sequence[Item], processes: int, batch: int = 1
) -> Iterator[Outcome]:
    """The outcomes in the items' order. Each process calls `prepare` once, for a git reader of its own."""
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    context = multiprocessing.get_context("fork" if FORKS else None)
    pool = ProcessPoolExecutor(processes, context, initializer=_start, initargs=(prepare,))
    try:
        yield from pool.map(_do, items, chunksize=batch)
    except BrokenProcessPool:
        raise SourceError("a worker process was killed, perhaps for lack of memory; try --jobs 1") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(prepare: Callable[[], Callable[[Any], Any]]) -> None:
    global _work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    gc.freeze()
    _work = prepare()


def _do(item: object) -> Any:
    return _work(item)
