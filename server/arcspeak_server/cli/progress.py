"""A progress bar on standard error, shown only at a terminal and only once the work has proved long."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from arcspeak import Progress

DELAY_SECONDS = 0.5
REDRAW_SECONDS = 0.1
_FORMAT = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}"


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None]]:
    if not sys.stderr.isatty():
        yield lambda progress: None
        return
    from tqdm import tqdm

    with tqdm(
        total=1, delay=DELAY_SECONDS, mininterval=REDRAW_SECONDS, miniters=0, leave=False, bar_format=_FORMAT
    ) as bar:

        def advance(progress: Progress) -> None:
            bar.set_description_str(progress.stage, refresh=False)
            bar.total = max(progress.total, progress.done, 1)
            bar.update(progress.done - bar.n)

        yield advance
