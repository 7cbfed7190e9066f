import pytest
from hypothesis import settings
from pdfs import EXAMPLE

import rubricator

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def contract():
    return rubricator.parse(EXAMPLE)
