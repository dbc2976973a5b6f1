"""A stack on the real engine and the real provider, with the interface of one in the sandbox."""

import subprocess
from copy import deepcopy

import yaml

from tests.changes.live import EngineStack
from tests.rig.bridge import engine


class Bridged(EngineStack):
    """Takes a running `tests.rig.clouds.cloud("aws")` or `("gcp")` where `Live` takes the cloud's name.

    With `coarse_diffs` set, the provider says which properties changed, but not which keys of them.
    """

    def __init__(self, project, server, stack=None, **description):
        super().__init__(project, server.name, stack, description)
        self.server, self.coarse_diffs = server, False
        self._variables = engine.environment(server)
        self._encryption = self._written = None
        settings = _use_this_python(project / "Pulumi.yaml")
        if (pack := project / "policies/PulumiPolicy.yaml").exists():
            _use_this_python(pack)
        self.file = project / settings.get("stackConfigDir", "") / f"Pulumi.{self.stack}.yaml"

    @property
    def environment(self):
        return self._variables | ({"BRIDGE_COARSE_DIFFS": "1"} if self.coarse_diffs else {})

    def triptych(self, *arguments):
        """Runs a command as on a real cloud, with no `--sandbox`."""
        self._write_stack()
        command = ["triptych", *map(str, arguments)]
        return subprocess.run(command, cwd=self.project, env=self.environment, capture_output=True, text=True)

    def _cloud_contents(self):
        return deepcopy((self.server.resources, self.server.requests))

    def _write_stack(self):
        """As in the sandbox, what `pulumi config set` wrote lasts until `config` is edited."""
        if self._encryption is None:
            created = self._pulumi("stack", "init")
            assert created.returncode == 0, created.stderr
            self._encryption = {"encryptionsalt": yaml.safe_load(self.file.read_text())["encryptionsalt"]}
        if self.config != self._written:
            self.file.write_text(yaml.safe_dump(self._encryption | {"config": self.config}))
            self._written = deepcopy(self.config)


def _use_this_python(file):
    """Has a program or a policy pack run on the tests' own Python, and not in a virtualenv. Returns its settings."""
    runtime = {"name": "python", "options": {"toolchain": "pip"}}
    settings = yaml.safe_load(file.read_text()) | {"runtime": runtime}
    file.write_text(yaml.safe_dump(settings))
    return settings
