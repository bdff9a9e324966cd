"""The manual's examples are run, and its lists are held against the code."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from analyzer_service.settings import PRESIDIO_NAMES, Settings
from recognizers.rules import RULES
from tests.helpers import ROOT, free_port, program, running

DOCS = ROOT / "docs"
PAGES = [
    ROOT / "README.md",
    ROOT / "CONTRIBUTING.md",
    ROOT / "SECURITY.md",
    ROOT / "models" / "MODEL_CARD.md",
    *sorted(DOCS.glob("*.md")),
]
# A command goes on in indented lines. In its output, … stands for anything.
COMMAND_AND_OUTPUT = re.compile(r"^\$ (.*\n(?:  .*\n)*)((?:(?!\$ ).*\n)*)", re.MULTILINE)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def pages_with(language):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, language)]


def setting_rows():
    for name, field in Settings.model_fields.items():
        is_unset = field.default_factory or field.default is None or field.default in ((), {})
        default = (
            ""
            if is_unset
            else f"`{field.default}`".replace("True", "true").replace("False", "false")
        )
        star = " *" if name in PRESIDIO_NAMES else ""
        yield f"| `PII_{name.upper()}`{star} | {default} | {field.description} |"


@pytest.mark.parametrize("page", [p for p in pages_with("console") if p.id != "rollout.md"])
def test_the_shell_examples(page, default_server, tmp_path):
    program("curl"), program("jq")
    address = f"127.0.0.1:{default_server.port}"
    variables = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for command, shown in COMMAND_AND_OUTPUT.findall("".join(blocks(page, "console"))):
        script = ["bash", "-c", command.replace("127.0.0.1:3000", address)]
        output = subprocess.run(script, cwd=tmp_path, env=variables, capture_output=True, text=True)
        assert re.fullmatch(re.escape(shown).replace("…", ".*"), output.stdout), output


def test_the_rollout_in_one_shell(model, tmp_path):
    program("curl")
    model.answer, port = lambda _: {"content": "Gut."}, str(free_port())
    steps = COMMAND_AND_OUTPUT.findall("".join(blocks(DOCS / "rollout.md", "console")))
    script = "".join(command for command, _ in steps).replace("https://api.openai.com", model.url)
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    variables = {
        "PATH": path,
        "PII_PORT": port,
        "XDG_STATE_HOME": str(tmp_path),
        "OPENAI_API_KEY": "k",
    }
    command = ["bash", "-c", f"exec > output\n{script.replace('3000', port)}kill %1; wait"]
    with running(command, tmp_path, **variables) as shell:
        shell.wait(300)
    shown, output = "".join(shown for _, shown in steps), (tmp_path / "output").read_text()
    assert re.fullmatch(re.escape(shown).replace("…", ".*"), output), output
    assert ["Jana Roth" in json.dumps(body) for body in model.requests] == [True, False, False]


@pytest.mark.parametrize("page", [p for p in pages_with("python") if p.id != "clients.md"])
def test_the_python_examples(page):
    """Those of the clients need a provider, and are run with the proxy's tests."""
    for block in blocks(page, "python"):
        assert "assert" in block
        exec(block, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (file or page.name)
        assert target.exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]


def test_the_settings_page_is_complete():
    assert re.findall(r"^\| `PII_.*", (DOCS / "settings.md").read_text(), re.M) == [*setting_rows()]


def test_every_built_in_type_is_described():
    page = (DOCS / "entity-types.md").read_text()
    assert all(f"`{kind}`" in page for make in RULES.values() for kind in make().supported_entities)


def test_the_gateways_page_shows_the_tested_configurations():
    shown = blocks(DOCS / "gateways.md", "yaml")
    for block, name in zip(shown, ["litellm-proxy.yaml", "litellm.yaml"], strict=True):
        assert block in (ROOT / "examples" / name).read_text()
