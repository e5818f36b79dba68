"""Share work on a Dask cluster, whose workers must have the same Semkin installed."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from semkin.engine.arrays.threads import Result, in_order
from semkin.engine.errors import InputError, SemkinError
from semkin.engine.messages import Option
from semkin.loaders.files import one_line

WAIT_SECONDS = 10.0


class Cluster:
    """Implements `Workers`."""

    def __init__(self, client: Any) -> None:
        self._client = client

    def map(
        self, work: Callable[..., Result], partitions: Iterable[Any], shared: Any
    ) -> Iterator[Result]:
        client = self._client
        with _failing(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            # What is scattered dies with the workers that hold it. A task's result is made again.
            sent = client.submit(partial(_itself, shared), pure=False)
            threads = sum(client.nthreads().values())
        # Inside a partial, Dask does not look through a partition's texts for keys of its own.
        jobs = (_DaskJob(client, partial(work, partition), sent) for partition in partitions)
        yield from in_order(jobs, 2 * threads)


def _itself(shared: Any) -> Any:
    return shared


class _DaskJob:
    def __init__(self, client: Any, work: Callable[..., Any], shared: Any) -> None:
        self._client = client
        with _failing():
            self._future = client.submit(work, shared, pure=False)

    def result(self) -> Any:
        with _failing():
            while True:
                try:
                    return self._future.result(WAIT_SECONDS)
                except TimeoutError:  # Dask would wait for ever for its last worker to come back.
                    self._client.wait_for_workers(1, WAIT_SECONDS)


@contextmanager
def _failing(what: str = "The Dask cluster failed") -> Iterator[None]:
    try:
        yield
    except SemkinError:
        raise
    except Exception as error:  # A worker's error arrives as whatever it raised.
        raise SemkinError(
            f"{what} ({one_line(error)}). Check that its scheduler and workers are running, with "
            "this version of Semkin."
        ) from None


@contextmanager
def open_cluster(address: str) -> Iterator[Cluster]:
    try:
        from distributed import Client
    except ImportError:
        fix = " needs Dask. Install it: pip install distributed"
        raise InputError(Option("scheduler"), fix) from None
    with _failing(f"Cannot reach Dask at {address}"):
        client = Client(address, timeout=WAIT_SECONDS, set_as_default=False)
    with client:
        with _failing(f"The Dask cluster at {address} has no workers"):
            client.wait_for_workers(1, WAIT_SECONDS)
        yield Cluster(client)
