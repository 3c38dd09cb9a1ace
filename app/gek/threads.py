"""Work that runs in threads while the caller goes on."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Given = TypeVar("Given")
Made = TypeVar("Made")


def map_ahead(
    function: Callable[[Given], Made], items: Iterable[Given], n_threads: int
) -> Iterator[Made]:
    """As `map`. An executor's own would read every item before it gave a result.

    One thread makes its calls in order.

    >>> list(map_ahead(str.upper, "abcd", 2))
    ['A', 'B', 'C', 'D']
    """
    with ThreadPoolExecutor(n_threads) as threads:
        running: deque[Future[Made]] = deque()
        for item in items:
            running.append(threads.submit(function, item))
            if len(running) > n_threads:
                yield running.popleft().result()
        yield from (one.result() for one in running)
