import base64
import json
import re
import runpy
import secrets
import subprocess

import httpx2
import psutil
import pytest
import yaml

from analyzer_service.settings import Settings
from tests.helpers import COMMAND, ROOT, eventually, free_port, program, running

CHART = ROOT / "helm"
HAS_IPV6 = any(one.address == "::1" for own in psutil.net_if_addrs().values() for one in own)
LOOPBACKS = ["127.0.0.1", *["[::1]"] * HAS_IPV6]
SIDECAR = {"mode": "sidecar", "gateway": {"container": {"image": "gateway:1"}}}


class Release:
    """In a new namespace that enforces the restricted Pod Security level."""

    def __init__(self, cluster):
        self.cluster, self.namespace = cluster, f"n{secrets.token_hex(4)}"
        self.run("kubectl", "create", "namespace", self.namespace)
        level = "pod-security.kubernetes.io/enforce=restricted"
        self.run("kubectl", "label", "namespace", self.namespace, level)

    def run(self, *command, **options):
        return self.cluster(*command, "--namespace", self.namespace, **options)

    def install(self, **values):
        self.run("helm", "upgrade", "--install", "pii", CHART, "-f-", input=json.dumps(values))

    def get(self, *what):
        return json.loads(self.run("kubectl", "get", *what, "--output=json").stdout)

    def pod(self):
        return self.get("deployment", "pii-pii-sidecar")["spec"]["template"]["spec"]

    def admit(self, spec):
        pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"generateName": "p"}, "spec": spec}
        return self.run("kubectl", "create", "-f-", input=json.dumps(pod), check=False).stderr

    def value_of(self, variable):
        if "value" in variable:
            return variable["value"]
        reference = variable["valueFrom"]["secretKeyRef"]
        stored = self.get("secret", reference["name"])["data"][reference["key"]]
        return base64.b64decode(stored).decode()


@pytest.fixture
def release(cluster):
    return Release(cluster)


def render(*flags):
    command = [program("helm"), "template", CHART, "--kube-version=1.30.0", *flags]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_service_gets_its_objects(release):
    release.install()
    assert len(release.get("deployment,service,hpa,pdb,networkpolicy")["items"]) == 5
    policy = release.get("networkpolicy", "pii-pii-sidecar")["spec"]
    assert "Egress" in policy["policyTypes"]
    assert "egress" not in policy


@pytest.mark.parametrize("values", [{}, SIDECAR])
def test_the_pod_is_admitted_as_restricted(release, values):
    release.install(**values)
    pod = release.pod()
    assert release.admit(pod) == ""
    del pod["containers"][0]["securityContext"]
    assert "violates PodSecurity" in release.admit(pod)


def test_the_vault_key_survives_upgrades_and_an_uninstall(release):
    release.install()
    key = release.get("secret", "pii-pii-sidecar-vault")["data"]
    release.install(settings={"mandate": True})
    release.run("helm", "uninstall", "pii")
    release.install()
    assert release.get("secret", "pii-pii-sidecar-vault")["data"] == key


def test_an_existing_key_is_used(release):
    release.run("kubectl", "create", "secret", "generic", "mine", "--from-literal=keys=k")
    release.install(vaultKeys={"existingSecret": "mine"})
    assert release.value_of(release.pod()["containers"][0]["env"][0]) == "k"
    assert "-vault" not in json.dumps(release.get("secrets"))


@pytest.mark.parametrize("values", [{}, SIDECAR])
def test_the_service_starts_as_rendered_and_answers_its_probes(release, values, tmp_path):
    release.run("kubectl", "create", "secret", "generic", "api", "--from-literal=api-key=long-key")
    port = free_port()
    settings = {
        "workers": 1,
        "max_body_bytes": 20_000_000,  # helm would write 2e+07
        "allow_list": ["a@example.de", "Roth, Jana"],
        "entity_score_thresholds": {"URL": 0.9},
        "playground": False,
    }
    api_key = {"existingSecret": "api"}
    release.install(**values, port=port, opsPort=free_port(), settings=settings, apiKey=api_key)
    pod = release.pod()
    container = (pod.get("initContainers") or pod["containers"])[0]
    if values:
        assert container["restartPolicy"] == "Always"
        assert "--host=127.0.0.1" in container["args"]
        assert {v["value"] for v in pod["containers"][0]["env"]} == {f"http://127.0.0.1:{port}"}

    variables = {variable["name"]: release.value_of(variable) for variable in container["env"]}
    ports = {port["name"]: port["containerPort"] for port in container["ports"]}
    with running([*COMMAND, *container["args"]], tmp_path, **variables):
        for name in ("startupProbe", "readinessProbe", "livenessProbe"):
            probe = container[name]["httpGet"]
            for pod_address in LOOPBACKS:
                url = f"http://{pod_address}:{ports[probe['port']]}{probe['path']}"
                eventually(lambda url=url: httpx2.get(url, timeout=30).status_code == 200)
        body = {"text": "a@example.de b@example.de", "style": "numbered"}
        for address in LOOPBACKS[:1] if values else LOOPBACKS:
            reply = httpx2.post(f"http://u:long-key@{address}:{port}/v1/protect", json=body)
            assert reply.json()["text"] == "a@example.de <EMAIL_ADDRESS_1>"


@pytest.mark.parametrize(
    ("value", "named"),
    [
        ("replica=3", "replica"),
        ("mode=daemon", "mode"),
        ("mode=sidecar", "image"),
        ("opsPort=3000", "opsPort"),
        ("upstreams.llm=llm.example", "upstreams"),
        ("settings.mandat=true", "mandat"),
        ("settings.floor_german=2", "floor_german"),
        ("settings.api_key=in-the-clear", "api_key"),
    ],
)
def test_a_bad_value_is_refused_by_name(value, named):
    done = render("--set", value)
    assert done.returncode
    assert named in done.stderr


def test_the_policy_is_mounted_and_a_change_keeps_the_pods(release):
    policy = yaml.safe_load((ROOT / "examples" / "policy.yaml").read_text())
    release.install(policy=policy)
    before = release.get("deployment", "pii-pii-sidecar")["spec"]["template"]
    [volume], [container] = before["spec"]["volumes"], before["spec"]["containers"]
    [mount] = container["volumeMounts"]
    assert f"--policy-file={mount['mountPath']}/policy.yaml" in container["args"]
    stored = release.get("secret", volume["secret"]["secretName"])["data"]["policy.yaml"]
    assert "subPath" not in mount
    assert yaml.safe_load(base64.b64decode(stored)) == policy
    assert release.admit(before["spec"]) == ""
    release.install(policy={"teams": {"hr": {"key_sha256": ["0" * 64], "profile": "personal"}}})
    after = release.get("deployment", "pii-pii-sidecar")["spec"]["template"]
    assert after == before


def test_upstreams_open_dns_and_their_ports(release):
    upstreams = {"a": "https://a.example", "b": "https://b.example/v1", "c": "http://vllm:8000/v1"}
    block = {"ipBlock": {"cidr": "192.0.2.0/24"}}
    release.install(upstreams=upstreams, networkPolicy={"upstreamsTo": [block]})
    dns, calls = release.get("networkpolicy", "pii-pii-sidecar")["spec"]["egress"]
    assert {(one["port"], one["protocol"]) for one in dns["ports"]} == {(53, "UDP"), (53, "TCP")}
    assert ([one["port"] for one in calls["ports"]], calls["to"]) == ([443, 8000], [block])
    pod = release.pod()
    variables = {one["name"]: one.get("value") for one in pod["containers"][0]["env"]}
    assert Settings(upstreams=variables["PII_UPSTREAMS"]).upstreams == upstreams
    assert pod["terminationGracePeriodSeconds"] > Settings().upstream_timeout_seconds + 90


def test_the_store_comes_from_a_secret_and_may_be_called(release):
    release.run(
        "kubectl", "create", "secret", "generic", "kv", "--from-literal=url=redis://kv:7000"
    )
    store, pods = {"existingSecret": "kv", "port": 7000}, {"podSelector": {}}
    release.install(
        upstreams={"a": "https://a.example"}, store=store, networkPolicy={"storeTo": [pods]}
    )
    *_, rule = release.get("networkpolicy", "pii-pii-sidecar")["spec"]["egress"]
    assert (rule["ports"][0]["port"], rule["to"]) == (7000, [pods])
    variables = {
        one["name"]: release.value_of(one) for one in release.pod()["containers"][0]["env"]
    }
    assert variables["PII_STORE_URL"] == "redis://kv:7000"
    assert variables["PII_TOKEN_KEY"] != variables["PII_VAULT_KEYS"]


def test_the_manuals_outbound_proxy_reaches_the_container(release):
    page = (ROOT / "docs" / "deployment.md").read_text()
    values = yaml.safe_load(re.search(r"(?s)^```yaml\n(extraEnv.*?)```", page, re.MULTILINE)[1])
    release.install(**values)
    [container] = (pod := release.pod())["containers"]
    assert container["env"][-2:] == values["extraEnv"]
    assert container["volumeMounts"] == values["extraVolumeMounts"]
    assert release.admit(pod) == ""


def test_the_monitoring_objects():
    enabled = "serviceMonitor.enabled=true,prometheusRule.enabled=true,serviceMonitor.labels.a=b"
    objects = {one["kind"]: one for one in yaml.safe_load_all(render("--set", enabled).stdout)}
    monitor, service = objects["ServiceMonitor"], objects["Service"]
    assert monitor["metadata"]["labels"]["a"] == "b"
    assert (
        monitor["spec"]["selector"]["matchLabels"].items() <= service["metadata"]["labels"].items()
    )
    assert monitor["spec"]["endpoints"][0]["port"] in [p["name"] for p in service["spec"]["ports"]]
    alerts = yaml.safe_load((CHART / "monitoring" / "alerts.yaml").read_text())
    assert objects["PrometheusRule"]["spec"] == alerts


def test_the_values_schema_is_up_to_date():
    generator = runpy.run_path(CHART / "values_schema.py")
    assert json.loads(generator["FILE"].read_text()) == generator["values_schema"]()
