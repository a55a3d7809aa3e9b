import pytest

from tests.services.runtime.toolbox import Bench


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)
