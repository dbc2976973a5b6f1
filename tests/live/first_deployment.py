"""Deploys one small machine to a real account, logs in, probes its firewall, and destroys it. It costs money.

    make test-live CLOUD=aws FROM=203.0.113.7

Not yet run against any account. The file's name keeps pytest from collecting it.

Its `up` and `destroy` were rehearsed in the sandbox, and its probe on loopback.
"""

import argparse
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from ipaddress import IPv4Network
from pathlib import Path

import yaml

from triptych.automation import Stack
from triptych.core.errors import TriptychError

OPEN_PORT, CLOSED_PORT = 8080, 8081
BOOT_SECONDS = 600


def write_project(folder, cloud, region, source):
    """With a key and a state of its own, so that the user's backend and stacks play no part."""
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / "key"], check=True)
    probe = {"public": True, "sshKeys": ["key.pub"], "allow": {"tester": [22, OPEN_PORT]}}
    config = {
        "cloud": cloud,
        "region": region,
        "addresses": {"tester": str(source)},
        "instances": {"probe": probe},
    }
    project = {
        "name": f"live-{secrets.token_hex(2)}",  # names in the cloud come from it, and runs must not share them
        "runtime": {"name": "python", "options": {"virtualenv": sys.prefix}},
        "backend": {"url": folder.as_uri()},
    }
    (folder / "Pulumi.yaml").write_text(yaml.safe_dump(project))
    (folder / "Pulumi.live.yaml").write_text(yaml.safe_dump({"config": config}))
    (folder / "__main__.py").write_text("import triptych\n\ntriptych.program()\n")


@contextmanager
def deployed(folder, *, sandbox=False):
    """The machine's outputs. Whatever was created is destroyed, even if `up` fails half way."""
    stack = Stack("live", folder, sandbox=sandbox)
    stack.preview()  # missing credentials fail here, when there is nothing to destroy
    print(
        f"If this is cut short, run in {folder}: PULUMI_CONFIG_PASSPHRASE= triptych destroy live", flush=True
    )
    try:
        yield stack.up(print).outputs["machines"]["probe-0"]
    finally:
        stack.destroy(print)
        assert not stack.resources(), "something is left in the account"
        shutil.rmtree(folder)


def wait_for(what, succeeds, seconds=BOOT_SECONDS):
    deadline = time.monotonic() + seconds
    while not succeeds():
        assert time.monotonic() < deadline, f"no success in {seconds} s: {what}"
        time.sleep(5)
    print(f"ok: {what}")


def accepts(address, port):
    try:
        socket.create_connection((address, port), timeout=10).close()
    except OSError:
        return False
    return True


def probe_firewall(address, open_port, closed_port, seconds=60):
    wait_for(f"port {open_port} is open", lambda: accepts(address, open_port), seconds)
    assert not accepts(address, closed_port), f"port {closed_port} is open, and no rule allows it"
    print(f"ok: port {closed_port} is closed")


def examine(machine, folder):
    def runs(command):
        options = [
            "BatchMode=yes",
            "ConnectTimeout=10",
            "IdentitiesOnly=yes",
            "StrictHostKeyChecking=accept-new",
        ]
        ssh = [
            "ssh",
            "-n",
            "-F",
            "none",
            "-i",
            "key",
            "-oUserKnownHostsFile=known_hosts",
            *(f"-o{o}" for o in options),
        ]
        login = f"{machine['sshUser']}@{machine['publicIp']}"
        return subprocess.run([*ssh, login, command], cwd=folder).returncode == 0

    wait_for("log in and use sudo", lambda: runs("sudo -n true"))
    # Both ports get a listener, or the closed one would prove nothing about the firewall.
    for port in (OPEN_PORT, CLOSED_PORT):
        assert runs(f"sudo systemd-run -p DynamicUser=yes python3 -m http.server -d /nonexistent {port}")
        check = f"bash -c ': </dev/tcp/{machine['privateIp']}/{port}'"
        wait_for(f"the machine listens on {port}", lambda check=check: runs(check), 60)
    probe_firewall(machine["publicIp"], OPEN_PORT, CLOSED_PORT)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cloud", required=True, choices=["aws", "gcp", "azure"])
    parser.add_argument("--from", required=True, dest="source", type=IPv4Network, help="your public address")
    parser.add_argument("--region", default="frankfurt")
    arguments = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="triptych-live-"))
    os.environ.update(PULUMI_BACKEND_URL=folder.as_uri(), PULUMI_CONFIG_PASSPHRASE="")
    write_project(folder, arguments.cloud, arguments.region, arguments.source)
    try:
        with deployed(folder) as machine:
            examine(machine, folder)
    except TriptychError as error:
        sys.exit(str(error))
    print("Passed, and everything is destroyed.")


if __name__ == "__main__":
    main()
