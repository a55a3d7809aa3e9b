"""The `TAWERNA_` environment variables, read and validated once. `registry` declares them."""

from proto.settings.environment import Environment
from proto.settings.parsers import TLS_DOORS
from proto.settings.registry import DEFAULT_PORTS, REGISTRY, Setting, Settings, load

__all__ = ["DEFAULT_PORTS", "REGISTRY", "TLS_DOORS", "Environment", "Setting", "Settings", "load"]
