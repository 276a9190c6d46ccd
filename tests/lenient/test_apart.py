"""Work in a process of its own."""

import os
import time
from functools import partial

import pytest

from arcspeak_server.atn.effort import no_check
from arcspeak_server.errors import UnavailableError
from arcspeak_server.lenient.apart import apart


def test_large_values_go_both_ways():
    with apart(partial(bytes.upper, b"a" * 3_000_000)) as result:
        assert result(no_check) == b"A" * 3_000_000


def test_a_process_that_dies_is_reported():
    with apart(partial(os._exit, 1)) as result, pytest.raises(UnavailableError):
        result(no_check)


def test_a_cancelled_wait_ends_the_work():
    def cancel():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), apart(partial(time.sleep, 3600)) as result:
        result(cancel)
