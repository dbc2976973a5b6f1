"""`secretFiles` in one boot of the guest, against stand-ins on the guest's own loopback.

The boot is on AWS's packing. The steps of GCP and Azure are then run in that guest.
"""

from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import pytest

from tests.owned import parameter, secret
from tests.plan.boot.fetching import check_signatures, client_id, document_of, on_loopback, step_in
from tests.rig import secret_stores
from tests.rig.guest import Guest, KeyPair, Machine
from tests.support import CLOUDS, deploy

pytestmark = pytest.mark.real

PORT = 8_200
CANARY = "canary-52c1e7d9"
USER_DATA = "#!/bin/sh\nsha256sum < /run/secrets/password > /var/tmp/seen\n"
UNIT = """\
[Unit]
DefaultDependencies=no
[Service]
ExecStart=/usr/bin/python3 /srv/stores.py {port} /srv/store {client}
"""
# The seed is unpacked after systemd has planned the boot, but before udev starts.
START_THE_UNIT = 'KERNEL=="vda", TAG+="systemd", ENV{SYSTEMD_WANTS}+="rig-stores.service"\n'
LOGS = "/var/log /var/lib/cloud /var/lib/triptych /run/cloud-init /run/triptych /run/log /etc /tmp"


def test_secrets_arrive_before_user_data_and_again_and_are_nowhere_else(tmp_path):
    key = KeyPair.generate(tmp_path / "key")
    secret_files = {"password": secret("password"), "tls.key": parameter("key")}
    db = {"image": "debian-12", "sshKeys": [key.public], "userData": USER_DATA, "secretFiles": secret_files}
    results = {cloud: deploy(cloud, channel="beta", instances={"db": db}) for cloud in CLOUDS}
    documents = {cloud: on_loopback(document_of(cloud, result), PORT) for cloud, result in results.items()}
    machine = Machine.of("db-0", results["aws"].resources, results["aws"].outputs)
    [user_data] = [path for path in machine.files if path.endswith("/user-data")]
    machine = replace(machine, files=machine.files | {user_data: documents["aws"]})
    files = {
        "/srv/stores.py": Path(secret_stores.__file__).read_text(),
        "/srv/store/password": f"{CANARY}-password",
        "/srv/store/key": f"{CANARY}-key",
        "/srv/never-logged": f"{CANARY}\n{secret_stores.TOKEN}\n",
        "/etc/systemd/system/rig-stores.service": UNIT.format(port=PORT, client=client_id(results["azure"])),
        "/run/udev/rules.d/99-stores.rules": START_THE_UNIT,
        **{f"/srv/{cloud}.sh": step_in(documents[cloud]) for cloud in ("gcp", "azure")},
    }

    def fetched():
        return guest.run("sudo cat /run/secrets/password /run/secrets/tls.key")

    with Guest(machine, key, tmp_path, files=files) as guest:
        guest.wait_until_booted()
        assert "answered 403" in guest.console
        assert guest.run("cat /var/tmp/seen").split()[0] == sha256(f"{CANARY}-password".encode()).hexdigest()
        owners = guest.run("sudo stat -c '%U %a' /run/secrets /run/secrets/password; stat -f -c %T /run")
        assert owners.splitlines() == ["root 700", "root 600", "tmpfs"]

        # A boot starts with an empty /run, and takes the value that the store has then.
        guest.run("sudo sed -i s/password/rotated/ /srv/store/password")
        forget = "sudo rm -r /run/secrets"
        for again in (
            f"{forget} /run/triptych && sudo systemctl restart triptych-boot",
            *(f"{forget} && sudo systemd-cat sh /srv/{cloud}.sh" for cloud in ("gcp", "azure")),
        ):
            guest.run(again)
            assert fetched() == f"{CANARY}-rotated{CANARY}-key"

        assert check_signatures(guest.run("cat /srv/store/signed.jsonl"), PORT) == {"secretsmanager", "ssm"}
        search = f"sudo grep -rlFf /srv/never-logged {LOGS} /run/secrets || true"
        assert set(guest.run(search).split()) == {"/run/secrets/password", "/run/secrets/tls.key"}
        printed = guest.console + guest.run("sudo journalctl --no-pager --output export | tr -cd '\\n -~'")
        assert "wrote /run/secrets/password" in printed
        assert CANARY not in printed
        assert secret_stores.TOKEN not in printed
