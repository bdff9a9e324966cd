import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from analyzer_service.engine import scheduler as scheduling
from analyzer_service.engine.scheduler import AbandonedError, Scheduler, Ticket
from analyzer_service.engine.telemetry import Telemetry, unobserved
from tests.helpers import eventually


def ticket(characters, seconds=60, all_or_nothing=False, **hooks):
    return Ticket(characters, seconds, all_or_nothing, Telemetry(**hooks))


@pytest.fixture
def scheduler(monkeypatch):
    monkeypatch.setattr(scheduling, "_LONGEST_TURN", 600)
    return Scheduler(cores=1, max_requests=4, on_queue=unobserved)


def order_of_turns(scheduler, sizes, first_turn_seconds):
    """A small request has the core while these line up, oldest first."""
    order = []

    def read(waiter, place):
        with place:
            assert scheduler.wait_for_turn(waiter)
            order.append(waiter.characters_left)

    waiters = {ticket(size): ExitStack() for size in sizes}
    for waiter, place in waiters.items():
        place.enter_context(scheduler.place_for(waiter))
    with ThreadPoolExecutor(len(sizes)) as pool, scheduler.place_for(first := ticket(1)):
        assert scheduler.wait_for_turn(first)
        for waiter, place in waiters.items():
            pool.submit(read, waiter, place)
        eventually(lambda: len(scheduler._waiting) == len(sizes))
        time.sleep(first_turn_seconds)
    return order


def test_the_shortest_request_goes_first(scheduler, monkeypatch):
    monkeypatch.setattr(scheduling, "_MOST_OVERTAKEN", 600)
    assert order_of_turns(scheduler, [9000, 50, 700], 0) == [50, 700, 9000]


def test_the_oldest_request_is_not_overtaken_for_ever(scheduler):
    assert order_of_turns(scheduler, [9000, 50, 700], 0.1) == [9000, 50, 700]


@pytest.mark.parametrize(
    ("newcomer", "admitted"), [(100, [8000, 10, 5000, 100]), (4000, [8000, 10, 6000, 5000])]
)
def test_in_a_full_queue_a_much_shorter_request_displaces_any_but_the_oldest(
    scheduler, newcomer, admitted
):
    tickets = [ticket(size) for size in (8000, 10, 6000, 5000, newcomer)]
    with ExitStack() as stack:
        for one in tickets:
            stack.enter_context(scheduler.place_for(one))
        assert [one.characters_left for one in tickets if one.is_admitted] == admitted


def test_a_wait_ends_at_the_deadline_or_when_the_caller_leaves(scheduler):
    first, late, left = ticket(1), ticket(9, seconds=0.05), ticket(9, is_abandoned=lambda: True)
    with scheduler.place_for(first), scheduler.place_for(late), scheduler.place_for(left):
        assert scheduler.wait_for_turn(first)
        assert not scheduler.wait_for_turn(late)
        with pytest.raises(AbandonedError):
            scheduler.wait_for_turn(left)


def test_only_a_request_that_needs_everything_gives_up_early(scheduler):
    def seconds_left(all_or_nothing):
        with scheduler.place_for(slow := ticket(1_000_000, 100, all_or_nothing)):
            slow.count_pace(1000, seconds=30)
            return slow.seconds_left

    assert seconds_left(all_or_nothing=True) == 0 < seconds_left(all_or_nothing=False)


def test_the_only_block_of_the_only_request_is_given_up_at_the_deadline(api_with, slow_model):
    assert api_with(slow_model).found("Jana Roth", timeout_ms=20) == [("UNSCANNED", "Jana Roth")]
