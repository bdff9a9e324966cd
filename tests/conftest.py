import dataclasses
import functools
import gc
import time
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from analyzer_service.app import create_app
from analyzer_service.cli import YOUNG_OBJECTS
from analyzer_service.presidio.registry import load_registry
from analyzer_service.settings import Settings
from models.bundled import BundledModel
from models.entities import Reading
from recognizers.model import NerRecognizer
from tests.helpers import SECONDS_PER_BLOCK, Api, Conversation, Server
from tests.model_stub import ModelStub, serving

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
hypothesis_settings.load_profile("seeded")
gc.set_threshold(YOUNG_OBJECTS)


def pytest_collection_modifyitems(items):
    """The slowest file first and the quickest last, so that the processes end together."""
    items.sort(key=lambda item: (item.path.name != "test_docs.py", "/recognizers/" in item.nodeid))


@pytest.fixture(scope="session")
def registry():
    return load_registry(Settings())


@pytest.fixture(scope="session")
def api_with(registry):
    """The real app and model, with other settings."""

    def make(registry=registry, **settings):
        needs_own = any(name.endswith("_conf_file") for name in settings)
        return Api(create_app(Settings(**settings), None if needs_own else registry))

    return make


@pytest.fixture(scope="session")
def api(api_with):
    return api_with()


@pytest.fixture(scope="session")
def rules_alone(api_with, registry):
    """The app with a model that finds nothing, so that it cannot cover for a rule."""

    class Silent(BundledModel):
        def find(self, text):
            return Reading([], frozenset())

    return api_with(dataclasses.replace(registry, bundled_ner=NerRecognizer(Silent("fast"))))


@pytest.fixture
def start_server(tmp_path):
    """Real gunicorn on loopback, started by the real command."""
    with ExitStack() as stack:
        yield functools.partial(Server.start, stack, tmp_path)


@pytest.fixture(scope="session")
def default_server(tmp_path_factory):
    """One with no setting, for the tests that leave it as it is."""
    with ExitStack() as stack:
        yield Server.start(stack, tmp_path_factory.mktemp("default"))


@pytest.fixture
def chat(api):
    return Conversation(api, style="numbered")


@pytest.fixture
def model():
    stub = ModelStub()
    with serving(stub.app) as stub.url:
        yield stub


@pytest.fixture(scope="session")
def slow_model(registry):
    """The registry, with a model that takes its time. So a budget runs out on any machine."""

    class Slow(BundledModel):
        def find(self, text):
            time.sleep(SECONDS_PER_BLOCK)
            return super().find(text)

    return dataclasses.replace(registry, bundled_ner=NerRecognizer(Slow("cascade")))


@pytest.fixture(scope="session")
def broken_model(registry):
    """The registry, with a model that fails on every text."""

    class Broken:
        name, entity_types = "Broken", BundledModel.entity_types

        def find(self, text):
            raise RuntimeError(text)

    return dataclasses.replace(registry, bundled_ner=NerRecognizer(Broken()))
