"""AMIs named as their publishers do. Kept apart from the catalog, so that a wrong pattern finds none."""

from datetime import datetime, timedelta
from hashlib import sha256

from moto.ec2.models import amis

_AMAZON, _CANONICAL, _DEBIAN = "137112412989", "099720109477", "136693071363"
_ROCKY, _ALMA, _RED_HAT = "792107900819", "764336703387", "309956199498"
_NAMES = [
    (_CANONICAL, "ubuntu/images/hvm-ssd/ubuntu-jammy-22.04-{debian}-server-{day}"),
    (_CANONICAL, "ubuntu/images/hvm-ssd-gp3/ubuntu-noble-24.04-{debian}-server-{day}"),
    (_CANONICAL, "ubuntu/images/hvm-ssd-gp3/ubuntu-resolute-26.04-{debian}-server-{day}"),
    (_DEBIAN, "debian-12-{debian}-{day}-2496"),
    (_DEBIAN, "debian-13-{debian}-{day}-2496"),
    (_ROCKY, "Rocky-9-EC2-Base-9.7-{day}.0.{kernel}"),
    (_ALMA, "AlmaLinux OS 9.7.{day} {kernel}"),
    (_RED_HAT, "RHEL-9.7.0_HVM-{day}-{aws}-0-Hourly2-GP3"),
    (_ROCKY, "Rocky-10-EC2-Base-10.2-{day}.0.{kernel}"),
    (_ALMA, "AlmaLinux OS 10.2.{day}.0 {kernel}"),
    (_RED_HAT, "RHEL-10.1.0_HVM-{day}-{aws}-0-Hourly2-GP3"),
    (_AMAZON, "al2023-ami-2023.12.{day}.0-kernel-6.1-{aws}"),
    (_AMAZON, "al2023-ami-2023.12.{day}.0-kernel-6.18-{aws}"),
    (_AMAZON, "al2023-ami-minimal-2023.12.{day}.0-kernel-6.18-{aws}"),
]
_ARCHITECTURES = [
    {"aws": "x86_64", "debian": "amd64", "kernel": "x86_64"},
    {"aws": "arm64", "debian": "arm64", "kernel": "aarch64"},
]
_FIRST_RELEASE = datetime(2026, 6, 1)


class Images:
    def __init__(self):
        self._releases = [_FIRST_RELEASE]

    def publish(self):
        self._releases.append(self._releases[-1] + timedelta(days=1))

    def stock(self, backend):
        """Gives a region the images that it lacks."""
        for released in self._releases:
            for owner, pattern in _NAMES:
                for spellings in _ARCHITECTURES:
                    name = pattern.format(day=f"{released:%Y%m%d}", **spellings)
                    ami_id = f"ami-{sha256(name.encode()).hexdigest()[:17]}"
                    if ami_id not in backend.amis:
                        backend.amis[ami_id] = amis.Ami(
                            backend,
                            ami_id,
                            name=name,
                            owner_id=owner,
                            owner_alias="amazon" if owner == _AMAZON else None,
                            public=True,
                            architecture=spellings["aws"],
                            creation_date=released,
                            virtualization_type="hvm",
                            root_device_type="ebs",
                            root_device_name="/dev/xvda" if owner in (_AMAZON, _DEBIAN) else "/dev/sda1",
                            region_name=f"{backend.region_name}a",
                        )
