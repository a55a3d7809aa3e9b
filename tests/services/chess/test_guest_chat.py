"""A guest's messages go through the chat service, between opponents only."""

from tests.support import databases
from tests.support.chess import guest, register, start_game
from tests.support.programs import eventually


def test_a_guest_may_write_in_the_same_breath_as_accepting(ala, ola):
    ala.asks("invite", to=ola.name, color="black")
    game = ola.gets("invite").get("game")
    say = f'<message to="{ala.name}">%s</message>'
    ola.sends(f'<accept game="{game}"/>{say % "cześć"}<move game="{game}">e4</move>{say % "?"}')
    ola.half_close()
    for tag, text in [("invite", ""), ("game", ""), ("message", "cześć"), ("move", "e2-e4")]:
        ala.gets(tag, text)
    ala.gets("message", "?", from_=ola.name)


def test_refusals_keep_their_place_among_the_answers(port, ala, ola):
    with guest(port) as gone:
        start_game(ala, gone)
        gone.half_close()
        gone.rest()
    for to, text in [(gone.name, "x"), ("nikt", ""), ("nikt", "x"), (ola.name, "x")]:
        ala.sends(f'<message to="{to}">{text}</message><about/>')
    for code in ("player-offline", "empty-message", "unknown-player", "not-your-opponent"):
        ala.gets("error", code=code, request="message")
        ala.gets("about")


def test_it_outlives_the_chat_worker_and_leaves_nothing_in_the_archive(server, port, ala):
    def archived():
        return store.rows("SELECT COUNT(*) FROM archive")

    store = databases.connect(server.data, "chat")
    with register(port) as member:
        start_game(ala, member)
        notice = "SELECT 1 FROM archive WHERE recipient = ?", (f"{member.name}@localhost",)
        eventually(lambda: store.row(*notice))  # of the invitation, which chess posts to chat
        before = archived()
        server.kill("chat")
        for sender, listener in ((ala, member), (member, ala)):
            sender.asks("message", "hej", to=listener.name)
            listener.gets("message", "hej", from_=sender.name)
    assert archived() == before
    store.close()
