"""A TCP proxy on loopback that stalls and cuts its links, as a bad network does."""

import select
import socket
import threading
from contextlib import suppress


class LinkProxy:
    def __init__(self, target):
        self.target = target
        """The port that new links lead to. With `None` they are closed at once."""
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._peers, self._clients = {}, set()
        self._stalled = set()
        self._lock = threading.Lock()
        self._is_running = True
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._is_running = False
        self._thread.join()
        self.cut()
        self._listener.close()

    def stall(self, *directions):
        """Holds back what goes `up` to the server or `down` from it; by default both."""
        with self._lock:
            self._stalled = set(directions or ("up", "down"))

    def cut(self, *, then=...):
        """Drops the links with whatever they hold, ends a stall, and may change the target."""
        with self._lock:
            for end in self._peers:
                end.close()
            self._peers, self._clients, self._stalled = {}, set(), set()
            if then is not ...:
                self.target = then

    def flow(self):
        """Ends a stall. What was held back arrives late."""
        with self._lock:
            self._stalled = set()

    def _flowing(self):
        ways = {end: "up" if end in self._clients else "down" for end in self._peers}
        return [end for end, way in ways.items() if way not in self._stalled]

    def _run(self):
        while self._is_running:
            with self._lock:
                watched = [self._listener, *self._flowing()]
            with suppress(OSError, ValueError):  # a cut has closed one of them
                readable, _, _ = select.select(watched, [], [], 0.02)
                with self._lock:
                    for end in readable:
                        if end is self._listener:
                            self._accept()
                        elif end in self._flowing():
                            self._relay(end)

    def _accept(self):
        client, _ = self._listener.accept()
        server = socket.socket()
        if self.target is None or server.connect_ex(("127.0.0.1", self.target)):
            server.close()
            client.close()
            return
        for end in (client, server):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._peers |= {client: server, server: client}
        self._clients.add(client)

    def _relay(self, end):
        with suppress(OSError):
            if data := end.recv(65536):
                self._peers[end].sendall(data)
                return
        for each in (end, self._peers[end]):
            del self._peers[each]
            self._clients.discard(each)
            each.close()
