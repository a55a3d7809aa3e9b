"""Replays the transcripts of docs/chess-protocol.md."""

import re

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from proto.messages.chess import REQUESTS
from tests.support.chess import conforming, signature
from tests.support.peer import Peer
from tests.support.programs import ROOT
from tests.support.server import Server

MANUAL = (ROOT / "docs" / "chess-protocol.md").read_text()
LINES = re.findall(r"^([a-z0-9 ]+) (<<|>>) (<.*)$", MANUAL, re.MULTILINE)
# Samples that stand for what differs in each run.
SAMPLES = re.compile(r"(…|[A-Z]+-[A-Z]{3,}|x7w2mq|p4d8c2|m2v9t6hq4zr8e5wb7n3c|k3f9a7)")


def pattern(line, known):
    def part(piece):
        if piece in known or not SAMPLES.fullmatch(piece):
            return re.escape(known.get(piece, piece))
        return '[^"]*?' if piece == "…" else '([^"]+)'

    pieces = SAMPLES.split(line)
    unknown = [piece for piece in pieces[1::2] if piece != "…" and piece not in known]
    return "".join(map(part, pieces)), unknown


def test_the_transcripts_are_true(tmp_path):
    peers, known = {}, {}
    with Server(tmp_path, "chess", "web") as server:
        for names, direction, line in LINES:
            if "ALAS-KEY" in line and "ALAS-KEY" not in known:
                fen = re.search(r"as the server wrote it \| `(.*)`", MANUAL)[1]
                signed = signature(Ed25519PrivateKey.generate(), known["k3f9a7"], 3, fen, "f4e5")
                known.update({"ALAS-KEY": signed["key"], "ALAS-SIGNATURE": signed["sig"]})
            for name in names.split():
                peer = peers[name] = peers.get(name) or Peer(server.ports["chess"])
                if direction == ">>":
                    sent = SAMPLES.sub(lambda sample: known[sample[0]], line)
                    conforming("from-client", sent)
                    peer.sends(sent)
                    continue
                received = peer.line()
                conforming("from-server", received)
                expected, unknown = pattern(line, known)
                found = re.fullmatch(expected, received)
                assert found, f"the manual has {line}\nbut {name} got {received}"
                known.update(zip(unknown, found.groups(), strict=True))


def test_the_transcripts_show_every_request():
    shown = {re.match(r"<(\w+)", line)[1] for _, direction, line in LINES if direction == ">>"}
    assert shown == {*REQUESTS.values(), "about", "register", "login", "guest", "password"}
