"""`tawerna admin events`."""

import json
from datetime import datetime

import click

from clients.tawerna.remote import Remote
from proto import settings
from proto.messages.base import Event, kinds
from proto.messages.delivery import Published
from proto.messages.public import view
from proto.text.controls import printable
from proto.transport.bus import Subscription


def _topics(start: str = "") -> list[str]:
    return sorted(kind.topic for kind in kinds(Event) if kind.topic.startswith(start))


@click.command()
@click.argument(
    "topics", metavar="[TOPIC]...", nargs=-1, shell_complete=lambda _, __, start: _topics(start)
)
@click.option("--json", "as_json", is_flag=True, help="One JSON object on each line.")
def events(topics: tuple[str, ...], as_json: bool) -> None:
    """Follow the event stream. A topic may be a prefix, such as `chess`."""
    topics = tuple(topic.lower() for topic in topics)
    for topic in topics:
        if not _topics(topic):
            raise click.BadParameter(
                f"no topic starts with {topic!r}. There are: {', '.join(_topics())}."
            )
    configured = settings.load()
    subscription = Subscription(configured, topics)
    with Remote(configured) as remote:
        remote.processes()
    click.echo("Following events. Ctrl-C stops.", err=True)
    try:
        while True:
            if found := subscription.next(1.0):
                published, missed = found
                if missed:
                    gap = {"missed": missed, "of": published.event.topic}
                    click.echo(_line(published, "gap", gap, as_json))
                fields = view(published.event)
                click.echo(_line(published, published.event.topic, fields, as_json))
    except KeyboardInterrupt:
        return


def _line(published: Published, topic: str, fields: dict[str, object], as_json: bool) -> str:
    if as_json:
        origin = {"time": published.time, "process": published.process, "number": published.number}
        return json.dumps({"topic": topic, **origin, "fields": fields})
    when = datetime.fromtimestamp(published.time).strftime("%H:%M:%S")
    values = (f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in fields.items())
    return printable(f"{when} {published.process:<10} {topic:<20} {' '.join(values)}")
