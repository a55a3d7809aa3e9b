"""What the application keeps between runs: its signing key, others' keys and guests' tokens."""

import base64
import fcntl
import os
import tempfile
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import IO
from urllib.parse import quote

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from clients.szachy.errors import ClientError
from proto.chess.signatures import Signature


class Profile:
    def __init__(self, *, signs: bool = True) -> None:
        self.signs = signs
        base = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
        self.folder = base / "szachy"
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise ClientError(f"Cannot create {self.folder}: {error.strerror}.") from None
        self._known_keys = self.folder / "known-keys"

    def sign(self, signed: bytes) -> Signature:
        parts = self._key.public_key().public_bytes_raw(), self._key.sign(signed)
        return Signature(*(base64.b64encode(part).decode() for part in parts))

    def meet_key(self, player: str, key: str) -> bool:
        """Remembers the key. False if the player has had another until now."""
        known = self._keys.get(player)
        if known != key:
            self._keys[player] = key
            with self._known_keys.open("a", encoding="utf-8") as file:
                file.write(f"{player} {key}\n")
        return known in (None, key)

    def claim_token(self, guest: str) -> IO[str] | None:
        """The file of a guest's token, or None if another window is that guest just now."""
        file = (self.folder / f"guest-{quote(guest, safe='')[:200]}").open("a+", encoding="utf-8")
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            file.close()
            return None
        file.seek(0)
        return file

    @cached_property
    def _keys(self) -> dict[str, str]:
        self._known_keys.touch()
        lines = self._known_keys.read_text("utf-8", "replace").splitlines()
        return {player: key for player, _, key in (line.rpartition(" ") for line in lines)}

    @cached_property
    def _key(self) -> Ed25519PrivateKey:
        path = self.folder / "signing-key"
        if not path.exists():
            # A hard link is atomic, so two windows that start at once agree on one key.
            with tempfile.NamedTemporaryFile(dir=self.folder, buffering=0) as fresh:
                fresh.write(Ed25519PrivateKey.generate().private_bytes_raw())
                with suppress(FileExistsError):
                    path.hardlink_to(fresh.name)
        try:
            return Ed25519PrivateKey.from_private_bytes(path.read_bytes())
        except ValueError:
            raise ClientError(f"{path} is damaged. Delete it to get a new key.") from None
