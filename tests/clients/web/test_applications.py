"""Two people each run `szachy --run-server`, and one invites the other by address and port."""

import signal
import socket
import subprocess
from contextlib import ExitStack, closing, contextmanager

import pytest

from clients.tawerna.szachy_host import PAGES_ABOVE
from tests.support import programs
from tests.support.browser import Visitor
from tests.support.programs import PATIENCE
from tests.support.server import free_port


@contextmanager
def silent_ports():
    """A chess port and the web port above it, held so that nothing answers at either."""
    while True:
        with socket.socket() as chess, socket.socket() as pages:
            port = free_port()
            try:
                chess.bind(("127.0.0.1", port))
                pages.bind(("127.0.0.1", port + PAGES_ABOVE))
            except OSError:
                continue
            yield port
            return


@contextmanager
def application(name, home):
    """Gives the running program and its port."""
    with silent_ports() as port:
        env = programs.environment() | {"XDG_DATA_HOME": str(home / name), "BROWSER": "true"}
    command = ["szachy", "--run-server", "--name", name, "--port", str(port)]
    with subprocess.Popen(command, env=env, cwd=home, stdout=subprocess.PIPE, text=True) as szachy:
        try:
            yield szachy, port
        finally:
            szachy.send_signal(signal.SIGINT)
            szachy.wait(PATIENCE)


def board_of(szachy):
    return next(line for line in szachy.stdout if line.startswith("Your board:")).split()[-1]


@pytest.mark.long
def test_an_invitation_by_address_and_port(browser, tmp_path):
    with ExitStack() as stack:
        started = [stack.enter_context(application(name, tmp_path)) for name in ("ala", "ola")]
        ala, ola = Visitor(browser, ""), Visitor(browser, "")
        for visitor, (szachy, port) in zip((ala, ola), started, strict=True):
            stack.enter_context(closing(visitor.context))
            visitor.page.goto(board_of(szachy))
            visitor.sees(f"Give a friend this address: 127.0.0.1:{port}")
            assert "host=" not in visitor.page.url

        with silent_ports() as nobody:
            ala.invites(f"127.0.0.1:{nobody}", "address")
            ala.sees(f"No chess application answers at 127.0.0.1:{nobody}", "dialog")
        ala.page.keyboard.press("Escape")
        ala.invites(f"127.0.0.1:{started[1][1]}", "address", "white", "300+3")
        ola.sees("ala (guest) invites you: 5+3, you play black", ".notice")
        ola.presses("Accept")
        ala.types("f2-f4")
        ola.sees_move("f2-f4")
        ola.says("witaj u mnie")
        ala.sees("witaj u mnie", ".bubble")

        ala.forgives_the_network()
        assert ala.errors == ola.errors == []
