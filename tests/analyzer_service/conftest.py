"""One proxy on real gunicorn, in front of a recording model."""

from contextlib import ExitStack

import pytest

from tests.helpers import Server, free_port
from tests.model_stub import ModelStub, serving
from tests.proxying import MASKED

POLICY = """
profiles:
  careful: {extends: personal, tools: {never: [search]}, media: pass, types: {IBAN_CODE: block}}
  redacting: {extends: personal, media: redact}
  refusing: {extends: personal, media: refuse}
  trusting: {extends: personal, tools: {restore: all}}
  linked: {extends: personal, style: linked, note: false}
  coarse: {extends: personal, reveal: [birth_year, country_code, mail_provider], note: Be brief.}
"""


@pytest.fixture(scope="session")
def shared_proxy(tmp_path_factory):
    folder, model = tmp_path_factory.mktemp("proxy"), ModelStub()
    (folder / "policy.yaml").write_text(POLICY)
    with ExitStack() as stack:
        url = stack.enter_context(serving(model.app))
        flags = [
            f"--upstreams=llm={url},versioned={url}/v1/,down=http://127.0.0.1:{free_port()}",
            *("--upstream-timeout-seconds=3", "--log-level=DEBUG"),
            f"--policy-file={folder / 'policy.yaml'}",
        ]
        yield Server.start(stack, folder, *flags), model


@pytest.fixture
def server(shared_proxy):
    return shared_proxy[0]


@pytest.fixture
def stub(shared_proxy):
    model = shared_proxy[1]
    model.requests.clear()
    model.headers.clear()
    model.answer, model.send, model.fault = lambda _: {"content": MASKED}, iter, None
    return model
