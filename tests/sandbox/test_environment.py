"""No cloud's credentials or metadata address can be reached from a sandbox."""

import os
import subprocess
import sys
from pathlib import Path

from triptych.sandbox.environment import environment

CREDENTIALS = [
    "ARM_CLIENT_SECRET",
    "AWS_SESSION_TOKEN",
    "AZURE_CLIENT_SECRET",
    "CLOUDSDK_AUTH_ACCESS_TOKEN",
    "GCLOUD_KEYFILE_JSON",
    "GCP_CREDENTIALS",
    "GOOGLE_CREDENTIALS",
    "IDENTITY_HEADER",
    "MSI_SECRET",
    "PULUMI_ACCESS_TOKEN",
]


def test_credentials_are_withheld_and_their_sources_are_turned_off(tmp_path, monkeypatch):
    overridden = {
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "AWS_EC2_METADATA_DISABLED": "true",
        "CLOUDSDK_CONFIG": str(tmp_path / "gcloud"),
        "GCE_METADATA_HOST": "127.0.0.1:9",
        "GCE_METADATA_IP": "127.0.0.1:9",
        "AZURE_CONFIG_DIR": str(tmp_path / "azure"),
        "AZURE_POD_IDENTITY_AUTHORITY_HOST": "http://127.0.0.1:9",
        "ARM_USE_MSI": "false",
    }
    for name in [*CREDENTIALS, *overridden, "UNRELATED"]:
        monkeypatch.setenv(name, "canary")

    variables = environment(tmp_path, Path("pulumi"), Path(sys.executable))

    assert [name for name, value in variables.items() if value == "canary"] == ["UNRELATED"]
    assert {name: variables[name] for name in overridden} == overridden


def test_starting_pulumi_loads_no_stand_in():
    code = (
        "import pathlib, sys, triptych.sandbox.launcher as launcher\n"
        "launcher.environment(*[pathlib.Path()] * 3)\n"
        "print([name for name in sys.modules if 'standin' in name or 'sandbox.provider' in name])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
