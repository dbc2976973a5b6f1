"""Public keys for tests, and which of them would open a machine, judged by what the cloud was sent."""

import os
import subprocess
from base64 import b64encode
from hashlib import sha256


def public_key(name):
    return (
        "ssh-ed25519 "
        + b64encode(b"\0\0\0\x0bssh-ed25519\0\0\0\x20" + sha256(name.encode()).digest()).decode()
    )


ANN, BOB, EVE = KEYS = [public_key(name) for name in ("ann", "bob", "eve")]


class Accounts:
    """The home folders of a machine, on which a script runs for real. Only the accounts' database is played."""

    def __init__(self, folder, **keys):
        self._folder = folder
        (folder / "bin").mkdir(parents=True)
        for user, lines in keys.items():
            self.file(user).parent.mkdir(parents=True)
            self.file(user).write_text("".join(f"{line}\n" for line in lines))
        tools = {"getent": f'[ -d "{folder}/home/$2" ] && echo "$2:x:1:1::{folder}/home/$2:/bin/sh"'}
        tools |= {"chown": "", "restorecon": "", "useradd": "exit 1"}
        for name, body in tools.items():
            (folder / "bin" / name).write_text(f"#!/bin/sh\n{body}\n")
            (folder / "bin" / name).chmod(0o755)

    def file(self, user):
        return self._folder / "home" / user / ".ssh/authorized_keys"

    def run(self, script):
        (self._folder / "script.sh").write_text(script)
        path = f"{self._folder / 'bin'}:{os.environ['PATH']}"
        subprocess.run(["sh", "script.sh"], cwd=self._folder, env={"PATH": path}, check=True)

    def keys(self, user):
        return {key for key in KEYS if key in self.file(user).read_text()}


def keys_after(folder, booted_with, scripts):
    accounts = Accounts(folder, ops=booted_with)
    for script in scripts:
        accounts.run(script)
    return accounts.keys("ops")
