import json
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.real.remote.typescript_sdk import generate
from tests.remote.plugin import install_plugin
from tests.rig import node
from tests.support import ROOT, cli
from triptych.sandbox import Sandbox

_COMPILE = ["--strict", "--skipLibCheck", "--target", "es2020", "--module", "commonjs"]


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    """A folder with the example and the test programs, checked by tsc against the package's schema."""
    node.install()
    folder = tmp_path_factory.mktemp("typescript") / "program"
    shutil.copytree(ROOT / "examples/typescript", folder)
    for source in Path(__file__).parent.glob("*.ts"):
        shutil.copy(source, folder)
    (sdk := folder / "node_modules/pulumi-triptych").mkdir(parents=True)
    (sdk / "index.ts").write_text(generate(json.loads(cli("schema", "--pulumi").stdout)))
    for scope in ("@pulumi", "@types"):
        (folder / "node_modules" / scope).symlink_to(node.MODULES / scope)
    subprocess.run([node.TSC, *_COMPILE, *folder.glob("*.ts"), sdk / "index.ts"], cwd=folder, check=True)
    return folder


def _plaintext(value):
    return json.loads(value["plaintext"]) if "plaintext" in value else value


class TypeScriptProject:
    """The project `shop` with its stack `dev`, in a sandbox."""

    def __init__(self, folder):
        self.folder = folder
        # The sandbox takes only this runtime. An inline program makes no use of it.
        (folder / "Pulumi.yaml").write_text("name: shop\nruntime: python\n")
        self.sandbox = Sandbox(folder)
        self.environment = self.sandbox.prepare()
        install_plugin(self.sandbox)

    def configure(self, **config):
        (self.folder / "Pulumi.dev.yaml").write_text(yaml.safe_dump({"config": config}))

    def run(self, operation, module, *, fails=False, **edits):
        """Returns what Pulumi printed, on one line."""
        done = subprocess.run(
            ["node", "drive.js", operation, f"./{module}"],
            cwd=self.folder,
            env=self.environment | {"EDITS": json.dumps(edits)},
            capture_output=True,
            text=True,
            timeout=600,
        )
        output = done.stdout + done.stderr
        assert bool(done.returncode) == fails, output
        assert "Traceback" not in output
        return " ".join(output.split())

    def pulumi(self, *arguments):
        return subprocess.check_output(
            ["pulumi", *arguments, "--stack=dev"], cwd=self.folder, env=self.environment
        )

    def state(self, token, *, show_secrets=False):
        resources = self.sandbox.deployment("dev")["resources"]
        if show_secrets:
            exported = self.pulumi("stack", "export", "--show-secrets")
            resources = json.loads(exported, object_hook=_plaintext)["deployment"]["resources"]
        return {each["urn"].rpartition("::")[2]: each for each in resources if each["type"] == token}


@pytest.fixture
def project(compiled, here):
    shutil.copytree(compiled, here, symlinks=True, dirs_exist_ok=True)
    return TypeScriptProject(here)
