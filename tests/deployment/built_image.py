"""Builds the image and runs it as compose.yaml does, with buildah and no daemon.

It needs root and takes minutes, so it runs only by name: pytest -n0 tests/deployment/built_image.py
"""

import base64
import json
import os
import shutil
import subprocess

import httpx2
import psutil
import pytest
import valkey

from analyzer_service.masking.keys import new_key
from tests.helpers import ROOT, eventually, free_port, program, running
from tests.model_stub import ModelStub, serving
from tests.office_files import SAMPLES
from tests.proxying import user


def output_of(*command, **variables):
    done = subprocess.run(
        command, cwd=ROOT, env=os.environ | variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.fixture(scope="module")
def container(tmp_path_factory):
    """In a store of its own, where the stand-in cannot be taken for the real base."""
    folder = tmp_path_factory.mktemp("buildah")
    roots = f'graphroot = "{folder}/images"\nrunroot = "{folder}/state"'
    (folder / "storage.conf").write_text(f'[storage]\ndriver = "vfs"\n{roots}\n')
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CONTAINERS_STORAGE_CONF", str(folder / "storage.conf"))
        patch.setenv("BUILDAH_ISOLATION", "chroot")
        output_of(ROOT / ".ci" / "make-base-image")
        output_of(program("buildah"), "build", "--pull-never", "--format=docker", "-t", "pii", ".")
        yield output_of("buildah", "from", "--pull-never", "pii")
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def image(container):
    return json.loads(output_of("buildah", "inspect", container))["Docker"]["config"]


@pytest.fixture(scope="module")
def service(container, image, tmp_path_factory):
    """Only the addresses differ from compose.yaml."""
    folder, stub = tmp_path_factory.mktemp("service"), ModelStub()
    stub.port, stub.store_port = free_port(), free_port()
    with serving(stub.app) as url:
        given = {"PII_VAULT_KEYS": new_key(), "PII_UPSTREAMS": f"llm={url}"}
        composed = output_of(program("docker-compose"), "config", "--format=json", **given)
        services = json.loads(composed)["services"]
        variables = services["pii-sidecar"]["environment"] | {"PII_PORT": stub.port}
        address = f"127.0.0.1:{stub.store_port}"
        variables["PII_STORE_URL"] = variables["PII_STORE_URL"].replace("valkey:6379", address)
        flags = [f"--env={name}={value}" for name, value in variables.items()]
        stub.run = ["buildah", "run", *flags, container, "--"]
        store = [*services["valkey"]["command"], "--bind", "127.0.0.1", "--port", stub.store_port]
        with (
            running([*map(str, store)], folder),
            running([*stub.run, *image["Entrypoint"], *image["Cmd"]], folder) as buildah,
        ):
            stub.proxy = f"http://127.0.0.1:{stub.port}/proxy/llm/v1/chat/completions"
            eventually(lambda: httpx2.get(f"http://127.0.0.1:{stub.port}/health").is_success)
            stub.worker = psutil.Process(buildah.pid).children(recursive=True)[-1]
            yield stub
            stub.worker.parent().terminate()


def test_it_runs_as_its_own_user_and_passes_its_health_check(service, image):
    assert service.worker.uids().real == 1001
    _, *check = image["Healthcheck"]["Test"]
    output_of(*service.run, *check)


def test_it_masks_a_text_and_keeps_its_records_in_valkey(service):
    service.answer = lambda _: {"content": service.requests[-1]["messages"][-1]["content"]}
    text = "Schreib Jana Roth an jana.roth@example.de, dass sie 58.400 € bekommt."
    reply = httpx2.post(service.proxy, json={"messages": [user(text)]}, timeout=60)
    assert "58.400" in service.seen and "Roth" not in service.seen and "@" not in service.seen
    assert reply.json()["choices"][0]["message"]["content"] == text
    with valkey.Valkey("127.0.0.1", service.store_port) as store:
        assert store.dbsize()


@pytest.mark.parametrize("name", ["letter.pdf", "screenshot.png"])
def test_it_masks_a_file(service, name):
    service.requests.clear()
    media_type, data = SAMPLES[name]()
    file = {
        "filename": name,
        "file_data": f"data:{media_type};base64,{base64.b64encode(data).decode()}",
    }
    body = {"messages": [user([{"type": "file", "file": file}])]}
    assert httpx2.post(service.proxy, json=body, timeout=60).is_success
    assert "58.400" in service.seen and "<LAST_NAME_" in service.seen and "Roth" not in service.seen
