import subprocess
import sys

# Not that invalid input is refused: a malformed option is read in its safest way, on purpose.
CHECKS = "not_a_server_error,content_type_conformance,response_schema_conformance"


def test_every_route_of_the_api_is_described(api):
    routes = {rule.rule for rule in api.app.url_map.iter_rules()}
    others = {"/", "/metrics", "/openapi.json"}
    # The proxy's bodies are the providers' own.
    others |= {route for route in routes if route.startswith(("/playground", "/proxy"))}
    assert api.get("/openapi.json").json["paths"].keys() == routes - others


def test_schemathesis_finds_no_fault(default_server, tmp_path):
    url = f"{default_server.url}/openapi.json"
    flags = ["--checks", CHECKS, "--seed=1", "--max-examples=25", "--phases=coverage,fuzzing"]
    command = [sys.executable, "-m", "schemathesis.cli", "run", url, *flags]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Tested: 12" in done.stdout
