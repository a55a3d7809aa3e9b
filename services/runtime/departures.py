"""Which gateways have ended for good, so that a shard can drop their links.

Silence proves nothing, as a gateway may be cut off and come back. But a gateway knows for sure
which of the older ones of its name still run, and says so in each heartbeat.
"""

from proto.messages.delivery import Heartbeat
from proto.messages.processes import SLOT_MARK


class Departures:
    def __init__(self) -> None:
        self._newest: dict[str, tuple[int, set[str]]] = {}
        """For each name without its slot: the highest boot, and that gateway's predecessors."""

    def note(self, beat: Heartbeat) -> None:
        if beat.predecessors is None:
            return
        family = beat.source.partition(SLOT_MARK)[0]
        boot, running = self._newest.get(family, (-1, set()))
        if beat.boot > boot:
            self._newest[family] = beat.boot, set(beat.predecessors)
        elif beat.boot == boot:
            running.intersection_update(beat.predecessors)  # heartbeats may overtake each other

    def includes(self, peer: str, boot: int) -> bool:
        newest = self._newest.get(peer.partition(SLOT_MARK)[0])
        return newest is not None and boot < newest[0] and peer not in newest[1]
