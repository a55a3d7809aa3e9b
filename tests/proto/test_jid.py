import pytest

from proto.errors import Refusal
from proto.text import jid, names


@pytest.mark.parametrize(
    ("written", "normal"),
    [
        ("Ala@LocalHost/Telefon", "ala@localhost/Telefon"),
        ("ŻANETA@localhost.", "żaneta@localhost"),
        ("z\u0307aneta@localhost", "żaneta@localhost"),
        ("sala@rooms.localhost/Ala z 3b/@dom", "sala@rooms.localhost/Ala z 3b/@dom"),
        ("localhost", "localhost"),
    ],
)
def test_the_name_and_domain_ignore_case_and_the_resource_keeps_it(written, normal):
    assert jid.parse(written).full == normal


@pytest.mark.parametrize(
    "written",
    [
        "",
        "@localhost",
        "ala@",
        "ala@localhost/",
        "a b@c",
        "a@b@c",
        "a'@b",
        "a@b c",
        "a@b/\n",
        "a" * 1024 + "@b",
        "a@b/" + "ż" * 512,
    ],
)
def test_a_malformed_address_is_refused(written):
    with pytest.raises(Refusal, match="not a Jabber address"):
        jid.parse(written)


def test_every_account_name_is_an_address():
    for name in (f"a{chr(letter)}" for letter in range(0x250)):
        if names.is_valid(name):
            assert jid.parse(f"{name}@localhost").local == names.key(name)


def test_a_player_is_named_by_a_name_or_a_local_address():
    assert jid.account_of(" Ola ", "localhost") == "Ola"
    assert jid.account_of("Ola@LOCALHOST/dom", "localhost") == "ola"
    assert jid.account_of("ola@elsewhere.example", "localhost") is None
    assert jid.account_of("@host", "localhost") is None
