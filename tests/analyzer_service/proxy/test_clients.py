"""The real clients, started with the lines of docs/clients.md.

They would call their makers, so they run only in a network namespace that has nothing but
loopback. The first test starts the others there.
"""

import json
import os
import re
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.agents import history_of, strings_in
from tests.helpers import ROOT, Server, program
from tests.model_stub import ModelStub, call, new_id, serving

IS_ISOLATED = [name for _, name in socket.if_nameindex()] == ["lo"] and "ISOLATED" in os.environ
SECTIONS = re.findall(
    r"(?ms)^### (.+?)\n.*?^```(\w+)\n(.+?)^```", (ROOT / "docs/clients.md").read_text()
)
EXAMPLES = {name: (language, code) for name, language, code in SECTIONS}
KEYS = ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "AZURE_OPENAI_API_KEY", "CODEX_API_KEY"]
KEYS += ["GEMINI_API_KEY", "ACCESS_TOKEN"]
TOKEN = re.compile(r"<[A-Z_]+_\d{6}>")

FILE = '{"name": "J\\u00f6rg O\'Quandt", "strasse": "Am Hang 31", "plz": 29525, "stand": "ledig"}\n'
VALUES = ["rg O", "Quandt", "Am Hang", ": 29525"]


def in_a_namespace():
    for name in ("claude", "codex", "gemini", "node"):
        program(name)
    unshare = [
        "unshare",
        "--net",
        "--map-root-user",
        "sh",
        "-c",
        '/usr/sbin/ip link set lo up && "$@"',
    ]
    if subprocess.run([*unshare, "-", "true"], capture_output=True).returncode:
        pytest.skip("no network namespace can be made here")
    command = [
        *unshare,
        "-",
        sys.executable,
        "-m",
        "pytest",
        "-n0",
        "-p",
        "no:cacheprovider",
        __file__,
    ]
    done = subprocess.run(
        command, env=os.environ | {"ISOLATED": "1"}, capture_output=True, text=True
    )
    assert f"{len(EXAMPLES)} passed" in done.stdout and not done.returncode, done.stdout


@pytest.fixture(scope="module")
def provider(tmp_path_factory):
    model = ModelStub()
    with ExitStack() as stack:
        url = stack.enter_context(serving(model.app))
        names = "openai", "azure", "anthropic", "google", "vertex"
        upstreams = ",".join(f"{name}={url}" for name in names)
        Server.start(stack, tmp_path_factory.mktemp("proxy"), port=3000, PII_UPSTREAMS=upstreams)
        yield model


def run(command, home, **variables):
    programs = f"{Path(program('node')).parent}:{Path(program('claude')).parent}:/usr/bin:/bin"
    variables |= {"HOME": str(home), "PATH": programs} | dict.fromkeys(KEYS, "dummy")
    options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": 180}
    done = subprocess.run(command, cwd=home / "work", env=variables, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def codex(tool, arguments):
    """Its tools are called from JavaScript."""
    code = f"const done = await tools.{tool}({json.dumps(arguments)}); text(done.output ?? done);"
    return {"id": new_id("call"), "type": "custom", "custom": {"name": "exec", "input": code}}


def patch(old, new):
    return f"*** Begin Patch\n*** Update File: akte.json\n@@\n-{old}\n+{new}\n*** End Patch\n"


# Each agent's flags, and its calls to read, to edit and to run a command
AGENTS = {
    "Claude Code": (
        "--allowedTools Read,Edit,Bash -p",
        lambda path: call("Read", file_path=path),
        lambda path, old, new: call("Edit", file_path=path, old_string=old, new_string=new),
        lambda command: call("Bash", command=command),
    ),
    "Codex": (
        "exec --skip-git-repo-check --sandbox danger-full-access",
        lambda path: codex("exec_command", {"cmd": f"cat {path}"}),
        lambda _, old, new: codex("apply_patch", patch(old, new)),
        lambda command: codex("exec_command", {"cmd": command}),
    ),
    "Gemini CLI": (
        "--yolo -m gemini-2.5-pro -p",
        lambda path: call("read_file", file_path=path),
        lambda path, old, new: call(
            "replace", file_path=path, instruction="Edit", old_string=old, new_string=new
        ),
        lambda command: call("run_shell_command", command=command),
    ),
}


def check_agent(name, provider, home):
    flags, read, edit, shell = AGENTS[name]
    (file := home / "work/akte.json").write_text(FILE)
    (home / ".gemini").mkdir()
    settings = {"security": {"auth": {"selectedType": "gemini-api-key"}}}
    (home / ".gemini/settings.json").write_text(json.dumps(settings))

    def answer(body):
        lines = re.findall(r'\{"name".*"ledig"\}', "\n".join(strings_in(history_of(body))))
        if len(provider.requests) == 1:
            return {"tool_calls": [read(str(file))]}
        surname = re.search(r"<\w+>'<\w+>", lines[0])[0]
        calls = {
            2: edit(str(file), lines[0], lines[0].replace("ledig", "verheiratet")),
            3: shell(f'grep -o "{surname}" akte.json | tee found.txt'),
        }
        step = calls.get(len(provider.requests))
        return {"tool_calls": [step]} if step else {"content": f"Glückwunsch, Herr {surname}"}

    provider.answer = answer
    command = f"{EXAMPLES[name][1].strip()} {flags} 'Trag die Heirat in akte.json ein.'"
    output = run(["sh", "-c", command], home, GEMINI_CLI_TRUST_WORKSPACE="true")
    assert "Glückwunsch, Herr O'Quandt" in output
    assert file.read_text() == FILE.replace("ledig", "verheiratet")
    assert (home / "work/found.txt").read_text() == "O'Quandt\n"
    assert [value for value in VALUES if value in provider.seen] == []
    needless = TOKEN.findall(json.dumps([provider.requests[0], provider.headers[0]]))
    assert len(needless) <= 5, needless


def check_library(name, provider, home):
    language, code = EXAMPLES[name]
    programs = Path(program("claude")).parent.parent
    if language == "js":
        (home / "node_modules").symlink_to(programs / "clients/node_modules")
        command = ["node", "--input-type=module", "--eval", code]
    elif name in ("LangChain", "OpenAI Agents SDK"):
        command = [programs / "frameworks/bin/python", "-c", code]
    else:
        command = [sys.executable, "-c", code]
    provider.answer = lambda _: {
        "content": "Liebe Frau {}".format(*re.findall(r"<LAST_NAME_\d+>", provider.seen))
    }
    assert {*run(command, home).splitlines()} == {"Liebe Frau Roth"}
    assert "Roth" not in provider.seen


if IS_ISOLATED:

    @pytest.mark.parametrize("name", EXAMPLES)
    def test_a_client_works_and_the_provider_sees_no_value(provider, tmp_path, name):
        provider.requests.clear()
        provider.headers.clear()
        (tmp_path / "work").mkdir()
        (check_agent if name in AGENTS else check_library)(name, provider, tmp_path)
else:
    test_all_clients = in_a_namespace
