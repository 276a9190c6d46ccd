"""Long lists, a page at a time. A page token is the number of items already given."""

from collections.abc import Collection
from itertools import islice
from typing import Any, TypeVar

from arcspeak_server.errors import InvalidInputError
from arcspeak_server.meaning.literals import shown
from arcspeak_server.service import limits

T = TypeVar("T")

_TOKEN_DIGITS = 12


def page(items: Collection[T], request: Any) -> tuple[list[T], str]:
    """The items that the request asks for, and the token of the next page."""
    size = limits.within(request.page_size or limits.PAGE_ITEMS, limits.PAGE_ITEMS, "the page size")
    token = request.page_token or "0"
    if not token.isdecimal() or len(token) > _TOKEN_DIGITS:
        raise InvalidInputError(f"{shown(token)} is not a page token")
    end = int(token) + size
    return list(islice(items, int(token), end)), str(end) if end < len(items) else ""
