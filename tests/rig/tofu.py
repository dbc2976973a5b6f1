"""Drives OpenTofu in one folder, in an environment that inherits nothing."""

import base64
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.rig import tools

_PARALLELISM = "-parallelism=64"  # providers spend their time asleep
_TIMEOUT_SECONDS = 300
_CLOSED_PORT = "http://127.0.0.1:9"

# A cloud's server overrides its own part of this. The other two clouds stay out of reach.
ENVIRONMENT = {
    "PATH": "/usr/bin:/bin",
    "TF_CLI_CONFIG_FILE": str(tools.CLI_CONFIG),
    "TF_IN_AUTOMATION": "1",
    "TF_INPUT": "0",
    "TF_DISABLE_PLUGIN_TLS": "1",  # saves making keys at each start of a provider
    "GOGC": "400",  # providers are short-lived, and start by allocating their schemas
    "CHECKPOINT_DISABLE": "1",
    "HTTP_PROXY": _CLOSED_PORT,
    "HTTPS_PROXY": _CLOSED_PORT,
    "AWS_ACCESS_KEY_ID": "test",
    "AWS_SECRET_ACCESS_KEY": "test",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_ENDPOINT_URL": _CLOSED_PORT,
    "AWS_MAX_ATTEMPTS": "2",
    "GOOGLE_OAUTH_ACCESS_TOKEN": "dummy",
    "GCE_METADATA_HOST": _CLOSED_PORT.removeprefix("http://"),
    "ARM_METADATA_HOSTNAME": _CLOSED_PORT.removeprefix("http://"),
    "ARM_USE_MSI": "false",
    "ARM_USE_CLI": "false",
    "ARM_USE_OIDC": "false",
}


class TofuError(Exception):
    """A command failed. The message holds all that it printed."""


@dataclass(frozen=True)
class Plan:
    json: dict  # as `tofu show -json` prints it

    @property
    def resources(self):
        """{address: change} of each managed resource. A change has `actions`, `before`, `after` and more."""
        planned = self.json.get("resource_changes", [])
        return {each["address"]: each["change"] for each in planned if each["mode"] == "managed"}

    @property
    def changes(self):
        """{address: actions} of the resources that would change."""
        actions = {address: change["actions"] for address, change in self.resources.items()}
        return {address: each for address, each in actions.items() if each != ["no-op"]}

    @property
    def imports(self):
        """{address: id} of the resources that would be imported."""
        resources = self.resources.items()
        return {address: change["importing"]["id"] for address, change in resources if "importing" in change}


class Tofu:
    """Without a server's environment it can still init, validate, check formatting and evaluate."""

    def __init__(self, folder, environment=None):
        tools.install()
        self.folder = Path(folder)
        self.environment = ENVIRONMENT | (environment or {})

    def init(self):
        self.run("init")
        return self

    def validate(self):
        """Returns the warnings."""
        return json.loads(self.run("validate", "-json"))["diagnostics"]

    def check_format(self):
        self.run("fmt", "-check", "-recursive", "-diff")

    def plan(self, *options, variables=None, refresh=True):
        with TemporaryDirectory() as scratch:
            saved = f"{scratch}/plan"
            refreshing = f"-refresh={json.dumps(refresh)}"
            self.run("plan", _PARALLELISM, refreshing, f"-out={saved}", *options, variables=variables)
            return Plan(json.loads(self.run("show", "-json", saved)))

    def apply(self, *options, variables=None):
        return self.run("apply", _PARALLELISM, "-auto-approve", *options, variables=variables)

    def destroy(self, *options, variables=None):
        return self.apply("-destroy", *options, variables=variables)

    def output(self):
        return {name: each["value"] for name, each in json.loads(self.run("output", "-json")).items()}

    def state(self):
        """{address: attributes} of the managed resources, in child modules too."""
        modules = [json.loads(self.run("show", "-json")).get("values", {}).get("root_module", {})]
        resources = []
        while modules:
            module = modules.pop()
            modules += module.get("child_modules", [])
            resources += module.get("resources", [])
        return {each["address"]: each["values"] for each in resources if each["mode"] == "managed"}

    def console(self, line, variables=None):
        return self.run("console", stdin=line, variables=variables).strip()

    def eval(self, expression, variables=None):
        """The value of a one-line expression, sensitive or not."""
        # Base64 gets past the console's own escaping.
        line = f"nonsensitive(sensitive(base64encode(jsonencode({expression}))))"
        printed = self.console(line, variables).splitlines()[-1]
        if not printed.startswith('"'):
            raise TofuError(f"{expression} is {printed}")
        return json.loads(base64.b64decode(printed.strip('"')))

    def run(self, command, *arguments, variables=None, stdin=""):
        """Runs any command, and returns its standard output."""
        with TemporaryDirectory() as home:
            if variables:
                values = Path(home, "values.tfvars.json")
                values.write_text(json.dumps(variables))
                arguments = (f"-var-file={values}", *arguments)
            description = f"tofu {command} {' '.join(arguments)} in {self.folder}"
            with subprocess.Popen(
                [tools.TOFU, command, *arguments, "-no-color"],
                cwd=self.folder,
                env={"HOME": home} | self.environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                encoding="utf-8",
            ) as process:
                try:
                    output, errors = process.communicate(stdin, timeout=_TIMEOUT_SECONDS)
                except subprocess.TimeoutExpired:
                    process.terminate()  # unlike a kill, this lets tofu stop its providers
                    output, errors = process.communicate()
                    raise TofuError(f"{description} timed out:\n{output}{errors}") from None
        if process.returncode:
            raise TofuError(f"{description} failed:\n{output}{errors}")
        return output
