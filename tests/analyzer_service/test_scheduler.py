from threading import Event

from analyzer_service.engine.budget import Budget
from analyzer_service.engine.scheduler import Scheduler
from analyzer_service.engine.telemetry import unobserved


def test_the_only_block_of_the_only_request_is_given_up_at_the_deadline():
    scheduler, finish = Scheduler(1, 1, unobserved), Event()
    with scheduler.admission():
        results = list(scheduler.map(finish.wait, [5], Budget(0.2, 1, False, unobserved)))
    finish.set()
    assert results == []
