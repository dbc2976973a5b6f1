"""OpenSSH's client, which can reach one guest and nothing else."""

import os
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from tests.rig.guest.qemu import LIMIT_SECONDS

_CONFIG = """\
Host {hosts}
  HostName 127.0.0.1
  Port {port}
  ProxyCommand none
Host *
  ProxyCommand false
  IdentitiesOnly yes
  IdentityAgent none
  IdentityFile "{key}"
  KexAlgorithms curve25519-sha256
  StrictHostKeyChecking accept-new
  UserKnownHostsFile "{known_hosts}"
  GlobalKnownHostsFile none
  LogLevel ERROR
"""


@dataclass(frozen=True)
class KeyPair:
    file: Path
    public: str

    @classmethod
    def generate(cls, file, kind="ed25519"):
        subprocess.run(["ssh-keygen", "-q", "-t", kind, "-N", "", "-C", file.name, "-f", file], check=True)
        return cls(file, Path(f"{file}.pub").read_text().strip())


class Ssh:
    def __init__(self, folder, port, hosts):
        """`hosts` are the names and addresses that lead to the guest. Any other leads nowhere, unless by a jump."""
        self._folder, self._port, self._hosts = folder, port, hosts

    def config(self, key):
        """Writes a file for `ssh -F`, which offers this key alone."""
        file = self._folder / f"ssh-{key.file.name}.conf"
        known_hosts = self._folder / "known_hosts"
        hosts = " ".join(self._hosts)
        file.write_text(_CONFIG.format(hosts=hosts, port=self._port, key=key.file, known_hosts=known_hosts))
        return file

    def run(self, user, key, command, password=None):
        """With a password, it offers no key."""
        options, environment = ["-oBatchMode=yes"], {}
        if password is not None:
            askpass = self._folder / "askpass"
            askpass.write_text(f"#!/bin/sh\necho {shlex.quote(password)}\n")
            askpass.chmod(0o700)
            options = ["-oPubkeyAuthentication=no", "-oNumberOfPasswordPrompts=1"]
            environment = {"SSH_ASKPASS": str(askpass), "SSH_ASKPASS_REQUIRE": "force"}
        return subprocess.run(
            ["ssh", "-F", self.config(key), *options, "-l", user, self._hosts[0], command],
            env=os.environ | environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=LIMIT_SECONDS,
        )
