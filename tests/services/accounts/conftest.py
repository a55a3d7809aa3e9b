import pytest

from tests.services.accounts.club import Club


@pytest.fixture
def club(tmp_path):
    return Club(tmp_path)
