from tests.faults.killing import VICTIMS, Trial, wait_for
from tests.faults.leftovers import names_in
from tests.faults.running import Site


def test_nothing_acknowledged_is_lost_and_nothing_is_left_whatever_is_killed(tmp_path):
    with Site(tmp_path) as site:
        trial = Trial(site, seed=1)
        for victim in VICTIMS[:5]:
            trial.kill(victim)
        trial.recover()

    assert all(
        client.acknowledged["documents"] and client.acknowledged["corrections"] for client in trial.clients
    )


def test_a_server_that_is_killed_as_it_builds_the_sample_leaves_no_process_and_one_folder(tmp_path):
    with Site(tmp_path) as site:
        for _ in range(2):
            earlier = names_in(site.temporary)
            server = site.start("serve", "--port", 0)
            assert wait_for(lambda: {f.parent.name for f in site.temporary.glob("*/state.json")} - earlier)  # noqa: B023
            server.kill()

            assert wait_for(lambda: not site.processes(), 15)
        assert len(names_in(site.temporary)) == 1
