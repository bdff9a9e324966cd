import re
import subprocess
import sys
import tomllib

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.helpers import ROOT, free_port, program


def test_the_dockerfile_passes_the_linter():
    assert subprocess.run([program("hadolint"), ROOT / "Dockerfile"]).returncode == 0


def test_the_lock_file_pins_what_runs_and_nothing_that_trains():
    lines = re.findall(r"^([\w.-]+)==(\S+)$", (ROOT / "requirements.lock").read_text(), re.M)
    pins = {canonicalize_name(name): version for name, version in lines}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for needed in map(
        Requirement, project["dependencies"] + project["optional-dependencies"]["ocr"]
    ):
        assert pins[canonicalize_name(needed.name)] in needed.specifier
    assert pins.keys().isdisjoint({"torch", "onnx", "faker", "safetensors"})
    assert "opencv-python" not in pins  # unlike the headless build, it needs libGL


def test_the_health_check(default_server):
    def passes(port):
        command = [sys.executable, "-m", "analyzer_service.server.probe"]
        return subprocess.run(command, env={"PORT": str(port)}, cwd=ROOT).returncode == 0

    assert passes(default_server.port)
    assert not passes(free_port())
