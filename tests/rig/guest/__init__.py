"""Boots Debian under QEMU on what Triptych sends a cloud for one machine.

    login = KeyPair.generate(folder / "key")
    result = deploy("aws", instances={"db": {"sshKeys": [login.public], "volumes": {"data": "10gb"}}})
    with Guest(Machine.of("db-0", result.resources, result.outputs), login, folder) as guest:
        guest.attach_volumes()
        guest.wait_until_booted()
        guest.run("lsblk")

cloud-init, sshd, systemd and udev are Debian's own. The cloud's datasource and agent are played by `clouds.py`.
The guest has no network but its SSH port, which is forwarded from loopback.
"""

from tests.rig.guest.clouds import Machine
from tests.rig.guest.guest import Guest
from tests.rig.guest.ssh import KeyPair

__all__ = ["Guest", "KeyPair", "Machine"]
