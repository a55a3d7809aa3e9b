import runpy

import msgpack

from services.runtime.migrate import folder_of
from tests.services.chat.harness import ChatHarness, befriend
from tests.support.xmpp import error


def test_the_resources_that_release_0_1_kept_in_hellos_are_carried_over(tmp_path):
    harness = ChatHarness(tmp_path)
    ala, ola, player = harness.client("ala"), harness.client("ola"), harness.player("Żaneta")
    befriend(ala, ola)
    away = ["presence", "", "", "", "<show>away</show>", ["{jabber:client}show"], ""]
    bare = "żaneta@localhost"
    stored = {
        ala.conn: ["Ala", ala.bare, ala.jid, False, {b"chat.Stanza": away}, -1, [], True, False],
        ola.conn: ["Ola", ola.bare, ola.jid, False, None, 0, [ala.jid], False, False],
        player.conn: ["Żaneta", bare, f"{bare}/szachy-1", True, None, 0, [], False, False],
    }
    for conn, fields in stored.items():
        hello = msgpack.packb({b"chat.Resource": [conn, *fields, False]})
        sql = "UPDATE connections SET hello = ?, state = NULL WHERE conn = ?"
        harness.db.execute(sql, (hello, conn))

    runpy.run_path(str(folder_of("chat") / "002_resource_state.py"))["migrate"](harness.db)
    harness.db.commit()
    harness.service.restart()

    ola.available().receives(f"<presence from='{ala.jid}'><show>away</show></presence>")
    ola.says("żaneta@localhost", "hej")
    assert [said.text for said in player.news()] == ["hej"]
    ola.says(ala.bare, "poufne", extra="<no-store xmlns='urn:xmpp:hints'/>")
    ola.receives(error("service-unavailable", "message"))  # Ala's priority is negative
