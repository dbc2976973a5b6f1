"""Boots Debian under QEMU on what Triptych sends a cloud for one machine.

    login = KeyPair.generate(folder / "key")
    result = deploy("aws", instances={"db": {"sshKeys": [login.public], "volumes": {"data": "10gb"}}})
    with Guest(Machine.of("db-0", result.resources, result.outputs), login, folder) as guest:
        guest.attach_volumes()
        guest.wait_until_booted()
        guest.run("lsblk")

cloud-init, sshd, systemd and udev are Debian's own. The cloud's datasource and agent are played by `clouds.py`.
The guest has no network but its SSH port, which is forwarded from loopback.

It is not a cloud's own image. It is Debian 12 with cloud-init 22.4 even where the stack asks for Ubuntu, and the rig
supplies a NoCloud seed, small scripts in place of Google's agent, and part of each device's name. Azure's script for
new keys is run over SSH, and its udev rule for NVMe is tried on a disk of QEMU's, with that disk's serial put into it.
Other distributions, arm64, Secure Boot, SELinux, installing `xfsprogs`, the NVMe names of GCP and Azure, firewalls and
an export's packing are not booted.
"""

from tests.rig.guest.clouds import Machine
from tests.rig.guest.guest import Guest
from tests.rig.guest.ssh import KeyPair

__all__ = ["Guest", "KeyPair", "Machine"]
