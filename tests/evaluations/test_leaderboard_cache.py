from tests.support.service import Service, play, shared_set
from unseen.evaluations import stats_input


def test_a_board_is_kept_until_any_replica_or_a_deadline_changes_it(
    service, db, clock, monkeypatch
):
    reads, real = [], stats_input.read
    monkeypatch.setattr(stats_input, "read", lambda *all: reads.append(1) or real(*all))
    shared = shared_set(service.operator, time_limit_seconds=3600)

    def board():
        return [(e.accuracy, e.missing) for e in service.operator.leaderboard(shared.id).entries]

    with Service(db) as replica:
        play(replica.operator.create_evaluation(model="a", item_set=shared.id), 1)
        assert board() == board() == [(0.25, 0)]
        second = replica.operator.create_evaluation(model="b", item_set=shared.id)
        assert board() == [(0.25, 0), (None, 4)]
        play(second, 2, finalize=False)
        assert board() == [(0.25, 0), (None, 0)]
        assert len(reads) == 1
        clock.days += 1
        assert board() == [(0.25, 0), (0.5, 0)]
