"""The CURVE keys of a bus on TCP, in the data folder's `keys/`.

Each machine has its own pair in `bus.key`, beside the broker's public key. On the broker's machine
the two are the same, and `allowed/` has a file for each other machine that may connect.
"""

import json
from pathlib import Path
from typing import NamedTuple

import zmq

from proto.errors import ConfigError


class Key(NamedTuple):
    public: str
    secret: str
    broker: str

    @property
    def is_brokers(self) -> bool:
        return self.public == self.broker

    def save(self, file: Path) -> None:
        file.touch(mode=0o600, exist_ok=False)
        file.write_text(json.dumps(self._asdict(), indent=2) + "\n")


def own_file(data: Path) -> Path:
    return data / "keys" / "bus.key"


def allowed_folder(data: Path) -> Path:
    return data / "keys" / "allowed"


def make(broker: str | None = None) -> Key:
    """A key for the broker's machine, or for one that joins that broker."""
    public, secret = (half.decode() for half in zmq.curve_keypair())
    return Key(public, secret, broker or public)


def load(data: Path) -> Key:
    file = own_file(data)
    try:
        key = Key(**json.loads(file.read_bytes()))
        if len(key.broker) != 40 or zmq.curve_public(key.secret.encode()) != key.public.encode():
            raise ValueError(file)
    except OSError as error:
        raise ConfigError(
            f"A bus on TCP needs the key {file}: {error.strerror}. `tawerna keys` makes it."
        ) from None
    except (ValueError, TypeError, AttributeError, zmq.ZMQError):
        raise ConfigError(f"{file} is not a key that `tawerna keys` made.") from None
    return key


def allowed(data: Path) -> set[str]:
    """The public keys of the other machines."""
    files = allowed_folder(data).glob("*.pub")
    return {file.read_text(errors="replace").strip() for file in files}
