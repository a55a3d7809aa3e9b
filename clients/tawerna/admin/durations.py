"""Times such as `30m`, for `--for`."""

import math
import re

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}
_LONGEST = 100 * 365 * 86400


def in_seconds(text: str) -> int:
    found = re.fullmatch(r"([0-9]{1,12}) ?([smhdw])", text.strip().lower())
    if not found or not 0 < (seconds := int(found[1]) * _UNITS[found[2]]) <= _LONGEST:
        raise ValueError("write a number and a unit, such as 90s, 30m, 12h, 7d or 2w.")
    return seconds


def in_minutes(text: str) -> int:
    """Rounded up."""
    return math.ceil(in_seconds(text) / 60)
