import pytest

from tests.reference.loose_lessons import Reading, drink, made


@pytest.fixture(scope="session")
def drinks():
    return Reading(made(drink, 90, 1))
