import pytest

from tests.services.chat.harness import ChatHarness


@pytest.fixture(autouse=True)
def no_refusal_follows_a_change(caplog):
    """The service promises `checks_before_changing`, so every test here checks that too."""
    yield
    assert [line for line in caplog.get_records("call") if "after a change" in line.msg] == []


@pytest.fixture(params=[False, True], ids=["steady", "killed"])
def harness(request, tmp_path):
    """Each test also runs with the worker starting afresh after every single stanza."""
    return ChatHarness(tmp_path, is_killed=request.param)


@pytest.fixture
def steady(tmp_path):
    return ChatHarness(tmp_path)


@pytest.fixture
def ala(harness):
    return harness.client("ala").available()


@pytest.fixture
def ola(harness):
    return harness.client("ola").available()
