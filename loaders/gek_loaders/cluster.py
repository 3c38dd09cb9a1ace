"""Counting on a Dask cluster. Chunks travel to the workers, so they need no shared disk."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from gek_loaders.errors import CorpusError
from gek_loaders.extras import require

#: Enough chunks on their way to keep a worker's thread busy.
_CHUNKS_PER_THREAD = 2
_SECONDS_FOR_A_WORKER = 600


@contextmanager
def connect(address: str) -> Iterator[tuple[Executor, int]]:
    """Yields the cluster, and how many chunks it can take at once."""
    distributed = require("distributed", "cluster")
    try:
        client = distributed.Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise CorpusError(f"`--scheduler {address}`: {error}. Check that it is running.") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
            yield (
                client.get_executor(pure=False),
                _CHUNKS_PER_THREAD * sum(client.nthreads().values()),
            )
        except (distributed.KilledWorker, TimeoutError, ModuleNotFoundError) as error:
            raise CorpusError(
                f"The cluster failed: {error} Check that its workers run and have this gek."
            ) from None
