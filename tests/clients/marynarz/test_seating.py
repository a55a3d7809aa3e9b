import asyncio

from clients.marynarz.arena.participants import Participant
from clients.marynarz.arena.seating import Seater
from clients.marynarz.programs.roster import Entry


def test_logins_that_change_places_are_seated_again():
    waiting, tables = [], []

    async def seat_the_first_table_backwards(reader, writer):
        writer.write(b"WITAM\n")
        waiting.append((await reader.readline(), writer))
        writer.write(b"OK\n")
        if len(waiting) == 3:
            tables.append(waiting[:] if tables else sorted(waiting, reverse=True))
            waiting.clear()
            for seat, (_, player) in enumerate(tables[-1]):
                player.write(b"RUNDA %d 0\n" % seat)
                player.close()

    async def first_lines():
        participants = [Participant(Entry(login, "./bot"), seed=0) for login in "abc"]
        for participant in participants:
            participant.login = participant.entry.name
        async with await asyncio.start_server(
            seat_the_first_table_backwards, "127.0.0.1"
        ) as server:
            seats = await Seater(server.sockets[0].getsockname()[1]).seat(participants)
            lines = [await seat.hear() for seat in seats]
            for seat in seats:
                seat.leave()
            return lines

    assert asyncio.run(first_lines()) == [b"RUNDA 0 0\n", b"RUNDA 1 0\n", b"RUNDA 2 0\n"]
    assert len(tables) == 2
