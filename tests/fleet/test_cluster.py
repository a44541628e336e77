"""Three servers and three running terminals."""

from contextlib import ExitStack

from terminal.fleet import bucket
from terminal.fleet.service import Service
from tests.fleet.servers import Wire, cluster, until


def test_a_killed_server_and_a_cut_wire_lose_nothing(door, tmp_path, made_up_faces, monkeypatch):
    monkeypatch.setattr(bucket, "ANSWER_WITHIN", 1.0)  # a server with no leader says nothing
    with ExitStack() as stack:
        servers = [stack.enter_context(server) for server in cluster(tmp_path)]
        wires = [stack.enter_context(Wire(server)) for server in servers]
        urls = tuple(server.url for server in servers)
        front, back = door("front", servers=urls), door("back", servers=urls)
        shed = door("shed", servers=tuple(wire.url for wire in wires))
        doors = front, back, shed

        def agree(*these):
            return all(not d.waiting() and d.contents() == these[0].contents() for d in these)

        ada, bob, cy = (front.enrol(name, seed) for seed, name in enumerate(["Ada", "Bob", "Cy"]))
        front.sync()
        services = [stack.enter_context(Service(each.gallery, each.site)) for each in doors]
        until(lambda: agree(*doors))

        info = servers[0].administer(lambda js: js.stream_info(f"KV_{front.bucket}"))
        assert info.config.num_replicas == 3
        for wire in wires:
            wire.cut()
        until(lambda: services[2].trouble)
        front.enrol("Dee", 4)  # on its way as the leader dies
        next(server for server in servers if server.folder.name == info.cluster.leader).kill()

        front.people.erase(ada), shed.people.rename(ada, "Ada King"), shed.enrol("Ada King", 5)
        shed.people.set_enabled(bob, False), back.people.rename(bob, "Robert")
        front.people.rename(cy, "Cyril"), shed.people.rename(cy, "Cyrus"), back.set(cy, card="7")
        back.enrol("Eve", 6), shed.enrol("Fay", 7), shed.enrol("Dee", 8)
        until(lambda: agree(front, back))
        assert front.names() == ["Cyril", "Dee", "Eve", "Robert"]
        assert shed.names() == ["Ada King", "Bob", "Cyrus", "Dee", "Fay"]
        assert [item.ok for item in services[2].status()] == [False]

        for wire in wires:
            wire.mend()
        until(lambda: agree(*doors))
        new = door("new", servers=urls)
        new.sync()
    assert new.contents() == shed.contents()
    assert shed.names() == ["Cyrus", "Dee", "Dee", "Eve", "Fay", "Robert"]
    assert [person.templates for person in shed.people.search()] == [1] * 6
    assert not front.people.get(bob).enabled
    assert shed.gallery.credentials.holder("7").key == cy
    assert [each.gallery.flags.count() for each in doors] == [2, 2, 2]
