"""What the player types. A command's docstring is its help; any other line is a move."""

import inspect
import re
from collections.abc import Awaitable, Callable
from pathlib import Path

from clients.szachy.address import Address
from clients.szachy.club import Club, Saving
from clients.szachy.errors import Trouble
from clients.szachy.table import Table
from clients.szachy.visit import Visit
from proto.chess import notation
from proto.chess.move_errors import Misplay
from proto.messages.chess import HOST
from proto.text import names

_COLORS = {"white": "white", "black": "black", "random": "random"} | {
    "biale": "white",
    "czarne": "black",
}
_POLISH = {
    "zaproś": "invite",
    "przyjmij": "accept",
    "odrzuć": "decline",
    "wycofaj": "cancel",
    "plansza": "board",
    "obróć": "flip",
    "historia": "history",
    "zapisz": "save",
    "remis": "draw",
    "poddaj": "resign",
    "czat": "say",
    "napisz": "tell",
    "kto": "who",
    "partie": "games",
    "oglądaj": "watch",
    "pomoc": "help",
    "koniec": "quit",
}
_PLAIN_POLISH = {names.plain(polish): word for polish, word in _POLISH.items()}
WORDS = tuple(_POLISH.values())


class Quit(Exception):
    pass


class Commands:
    def __init__(self, club: Club) -> None:
        self._club, self._screen = club, club.screen

    async def run(self, line: str) -> None:
        """Returns once the servers have answered, so that a script can be piped in."""
        typed, rest = _split(line)
        word = names.plain(typed).removeprefix("/")
        word = _PLAIN_POLISH.get(word, word)
        try:
            if word in WORDS:
                command: Callable[[str], Awaitable[None] | None] = getattr(self, word)
                if work := command(rest):
                    await work
            elif word:
                self._move(line)
        except Trouble as trouble:
            self._screen.warn(str(trouble))
        for visit in self._club.visits:
            await visit.settle()

    async def invite(self, rest: str) -> None:
        """[WHO] [white|black] [300+2] | WHO: a name, a Jabber address or IP:PORT. None: a link"""
        target = color = clock = None
        for word in rest.split():
            if names.plain(word) in _COLORS:
                color = _COLORS[names.plain(word)]
            elif _is_address(target) and word.isdecimal() and ":" not in str(target):
                target = f"{target}:{word}"
            elif re.fullmatch(r"\d+\+\d+", word) or (target and word.isdecimal()):
                clock = word
            elif target is None:
                target = word
            else:
                raise Trouble(f"What is {word}? Try: invite ola white 300+2")
        visit = home = self._club.visits[0]
        if target and _is_address(target):
            known = len(self._club.tables)
            visit, target = (
                await self._club.join(Address.parse(target), home.login.as_guest()),
                HOST,
            )
            if len(self._club.tables) > known:
                return  # a game with that friend was still in play
        visit.send("invite", to=target, color=color, clock=clock)

    def accept(self, rest: str) -> None:
        """[GAME] | Accept the last invitation, or the one with this id or link"""
        self._answer("accept", rest)

    def decline(self, rest: str) -> None:
        """[GAME] | Decline an invitation"""
        self._answer("decline", rest)

    def cancel(self, rest: str) -> None:
        """[GAME] | Withdraw your invitation"""
        self._answer("cancel", rest)

    def board(self, rest: str) -> None:
        """[GAME] | Show the board as it is now, or another of your games"""
        if rest and rest not in self._club.tables:
            raise Trouble(f"You do not follow {rest}. Type `watch {rest}`.")
        self._club.turn_to(self._club.tables[rest] if rest else self._table)

    def flip(self, _: str) -> None:
        """| Turn the board round"""
        self._table.bottom = not self._table.bottom
        self._table.show(self._table.row)

    def history(self, rest: str) -> None:
        """[ROW] | The table of moves, or the position before that row"""
        if not rest:
            self._screen.page(notation.table(self._table.game.start, self._table.game.moves))
        elif re.fullmatch(r"[0-9]{1,9}\.?", rest):
            self._table.show(int(rest.rstrip(".")))
        else:
            raise Trouble("Give the number of a row, as in: history 3")

    async def save(self, rest: str) -> None:
        """[FILE] | Save the history: as PGN (FILE.pgn), or else as the table"""
        game = self._table.game.id
        try:
            path = Path(rest.strip("\"'") or f"{Path(game).name}.pgn").expanduser()
        except RuntimeError:
            raise Trouble(f"There is no such folder: {rest}") from None
        form = "pgn" if path.suffix.lower() == ".pgn" else "table"
        self._club.saving[game, form] = Saving(path)
        visit = self._table.visit
        visit.send("history", game=game, format=form)
        saving = None
        while saving != (saving := self._club.saving.get((game, form))):  # page after page
            await visit.settle()

    def draw(self, _: str) -> None:
        """| Offer, accept or claim a draw"""
        self._table.visit.send("draw", game=self._table.game.id)

    def resign(self, _: str) -> None:
        """| Give up the game"""
        self._table.visit.send("resign", game=self._table.game.id)

    def say(self, rest: str) -> None:
        """TEXT | Chat with your opponent"""
        table = self._club.current
        if table is None or table.side is None:
            raise Trouble("You have no opponent yet. Try: tell ola cześć")
        self._chat(table.visit, table.game.players[not table.side], rest)

    def tell(self, rest: str) -> None:
        """WHO TEXT | Chat with a player or a Jabber address"""
        to, text = _split(rest)
        met = [t.visit for t in self._club.tables.values() if to in t.game.players.values()]
        self._chat(met[-1] if met else self._club.visits[-1 if to == HOST else 0], to, text)

    def who(self, _: str) -> None:
        """| Who is online"""
        self._here.send("who")

    def games(self, rest: str) -> None:
        """[WHO] | Your games, or a player's"""
        player, before = _split(rest)
        self._here.send("games", player=player or None, before=before or None)

    async def watch(self, rest: str) -> None:
        """GAME | Follow a game, or open a finished one"""
        game, visit = _game_id(rest), self._here
        if not game:
            raise Trouble("Give the game's id. `games WHO` lists a player's games.")
        shown = self._club.current
        visit.send("watch", game=game)
        await visit.settle()
        if game in self._club.tables and self._club.current is shown:
            self._club.turn_to(self._club.tables[game])

    def help(self, _: str) -> None:
        """| This list"""
        self._screen.say("To move, type the move: e2-e4, Nf3, Sg1-f3, O-O, a7-a8=Q.", "bold")
        for word in WORDS:
            arguments, _, meaning = (inspect.getdoc(getattr(self, word)) or "").rpartition("| ")
            usage = f"  {word} {arguments}"
            self._screen.page(
                f"{usage:18}{meaning}" if len(usage) <= 18 else f"{usage}\n{'':18}{meaning}"
            )
        self._screen.say(f"Po polsku: {', '.join(_POLISH)}.", "dim")

    def quit(self, _: str) -> None:
        """| Leave. Your games wait for you, though a clock runs on"""
        raise Quit

    @property
    def _table(self) -> Table:
        if self._club.current is None:
            raise Trouble("There is no game yet. Type `invite` to start one, or `help`.")
        return self._club.current

    @property
    def _here(self) -> Visit:
        """The server of the game on the screen, which may be a friend's, while it answers."""
        table = self._club.current
        return table.visit if table and table.visit.is_connected else self._club.visits[0]

    def _move(self, line: str) -> None:
        try:
            self._table.play(line)
        except Misplay as misplay:
            hint = " For commands, type `help`." if misplay.code == "bad-notation" else ""
            raise Trouble(misplay.text + hint) from None

    def _answer(self, request: str, rest: str) -> None:
        offers = self._club.offers
        fitting = [game for game, offer in offers.items() if offer.is_ours == (request == "cancel")]
        if not (rest or fitting):
            raise Trouble(f"There is no invitation to {request}.")
        game = _game_id(rest) or fitting[-1]
        (offers[game].visit if game in offers else self._club.visits[0]).send(request, game=game)

    def _chat(self, visit: Visit, to: str, text: str) -> None:
        if not text:
            raise Trouble("Type the message too.")
        visit.send("message", text, to=to)


def _split(line: str) -> tuple[str, str]:
    first, *rest = line.split(maxsplit=1) or [""]
    return first, "".join(rest).strip()


def _game_id(id_or_link: str) -> str:
    return id_or_link.rstrip("/").rpartition("/")[2] or id_or_link


def _is_address(word: str | None) -> bool:
    return (
        word is not None and "@" not in word and (word == "localhost" or "." in word or ":" in word)
    )
