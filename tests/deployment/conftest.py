"""A real Kubernetes API on loopback. It has no nodes, so pods are admitted but never run."""

import os
import secrets
import subprocess
from contextlib import ExitStack

import pytest
import yaml
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.helpers import eventually, free_port, program, running


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """Runs helm or kubectl against it."""
    etcd, apiserver, _, _ = map(program, ("etcd", "kube-apiserver", "helm", "kubectl"))
    folder, token = tmp_path_factory.mktemp("cluster"), secrets.token_hex()
    store, peers, port = f"http://127.0.0.1:{free_port()}", free_port(), free_port()
    key = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    (folder / "accounts.key").write_bytes(key)
    (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
    server = {"server": f"https://127.0.0.1:{port}", "certificate-authority": "apiserver.crt"}
    config = {
        "clusters": [{"name": "test", "cluster": server}],
        "users": [{"name": "admin", "user": {"token": token}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "admin"}}],
        "current-context": "test",
    }
    (folder / "kubeconfig").write_text(yaml.safe_dump(config))
    variables = {"PATH": os.environ["PATH"], "HOME": folder, "KUBECONFIG": folder / "kubeconfig"}

    def run(*command, input=None, check=True):
        done = subprocess.run(command, env=variables, input=input, capture_output=True, text=True)
        assert not (check and done.returncode), done.stderr
        return done

    etcd_flags = [
        *(f"--listen-client-urls={store}", f"--advertise-client-urls={store}"),
        *(f"--listen-peer-urls=http://127.0.0.1:{peers}", "--unsafe-no-fsync"),
    ]
    apiserver_flags = [
        *(f"--etcd-servers={store}", f"--secure-port={port}", "--bind-address=127.0.0.1"),
        *("--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", "--cert-dir=."),
        *("--token-auth-file=tokens.csv", "--service-cluster-ip-range=10.0.0.0/24"),
        *("--service-account-issuer=test", "--service-account-key-file=accounts.key"),
        "--service-account-signing-key-file=accounts.key",
        "--disable-admission-plugins=ServiceAccount",  # no controller makes the accounts
    ]
    with ExitStack() as stack:
        stack.enter_context(running([etcd, *etcd_flags], folder))
        stack.enter_context(running([apiserver, *apiserver_flags], folder))
        eventually(lambda: run("kubectl", "get", "--raw=/readyz", check=False).stdout == "ok")
        yield run
