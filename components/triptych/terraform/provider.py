"""Which provider a module needs, how a root module sets it up, and how a child checks its caller's."""

from collections.abc import Iterator, Mapping

from triptych.core.driver import Cloud
from triptych.core.errors import TriptychError
from triptych.core.wire import PLUGINS
from triptych.plan.model import Plan
from triptych.plan.network.network import organizations_region
from triptych.spec.reading.document import Entry
from triptych.spec.reading.stack_file import PROVIDER_REGION_KEYS
from triptych.terraform.account import Account
from triptych.terraform.hcl import Block, Call, Code
from triptych.terraform.provider_keys import PROVIDER_KEYS

_PROVIDERS: dict[Cloud, tuple[str, str]] = {
    "aws": ("aws", "~> 6.46"),
    "gcp": ("google", "~> 7.33"),
    "azure": ("azurerm", "~> 4.74"),
}
# A data source that tells which account a provider is in, and its attribute. `google_client_config` would put an
# access token in the state.
_WHERE_AM_I: dict[Cloud, tuple[str, str]] = {
    "aws": ("aws_caller_identity", "account_id"),
    "gcp": ("google_compute_zones", "project"),
    "azure": ("azurerm_client_config", "subscription_id"),
}
_GUARD_NAME = "stack_account"
_ACCOUNT_IN_ARN = 4


class Provider:
    def __init__(
        self, plan: Plan, config: Mapping[str, Entry], environment: Entry | None, *, child: bool
    ) -> None:
        """`environment` is where the stack file names its Pulumi ESC environments."""
        self.name, self.versions = _PROVIDERS[plan.cloud]
        self._plan, self._config, self._is_child = plan, config, child
        self._account = Account(plan.cloud, config)
        self.left_out = self._account.left_out
        self.secrets = self._account.secrets
        self._conditions: list[object] = []
        # On GCP a tree is placed by its parent's id, whatever the provider's project.
        has_account = bool(plan.network) or plan.cloud != "gcp"
        if environment and has_account and not self._account.is_named:
            raise self._unnamed(environment, "this can choose the account, and the export cannot read it")
        if child:
            self.left_out = sorted([*self.left_out, *self._account.chosen_by])
            self._conditions = list(self._account_conditions()) if has_account else []
            self.secrets = {
                name: place for name, place in self.secrets.items() if _uses(self._conditions, f"var.{name}")
            }

    @property
    def guard(self) -> str | None:
        """The address of a child's check of the account, which must pass before anything is created."""
        return f"data.{_WHERE_AM_I[self._plan.cloud][0]}.{_GUARD_NAME}" if self._conditions else None

    def requirement(self) -> Block:
        required = Block({self.name: {"source": f"hashicorp/{self.name}", "version": self.versions}})
        return Block({"required_version": ">= 1.7", "required_providers": required})

    def variables(self) -> Iterator[tuple[str, Block]]:
        """With no default, so that `apply` cannot fall back on the account of whoever runs it."""
        for name, place in self.secrets.items():
            body = {"description": f"The stack's {place}.", "type": Code("string"), "sensitive": True}
            yield "variable", Block(body, [name])

    def blocks(self) -> Iterator[tuple[str, Block]]:
        if not self._is_child and (settings := self._account.arguments | self._needed_settings()):
            yield "provider", Block(settings, [self.name])
            message = (
                f"This module configures its own {self.name} provider, and so ignores the caller's account and"
                " settings. Export it again with --child."
            )
            is_root = Block({"condition": Code("path.module == path.root"), "error_message": message})
            yield "check", Block({"assert": is_root}, ["is_root_module"])

    def guard_blocks(self) -> Iterator[tuple[str, Block]]:
        if not self._conditions:
            return
        cloud, network = self._plan.cloud, self._plan.network
        message = f"The caller's {self.name} provider is not in the account that this module's stack chose."
        checks = [Block({"condition": each, "error_message": message}) for each in self._conditions]
        body = {
            "region": network.region.name if network and cloud == "gcp" else None,
            "lifecycle": Block({"postcondition": checks}),
        }
        yield "data", Block(body, [_WHERE_AM_I[cloud][0], _GUARD_NAME])

    def _needed_settings(self) -> dict[str, object]:
        if self._plan.cloud == "azure":
            # It is always there, so that it still holds once a subscription has left the description.
            return {"features": Block({"subscription": Block({"prevent_cancellation_on_destroy": True})})}
        if self._plan.cloud == "gcp":
            return {}
        if self._plan.network:
            return {"region": self._plan.network.region.name}
        configured = self._config.get(PROVIDER_REGION_KEYS["aws"])
        return {"region": organizations_region(configured and configured.value)}

    def _account_conditions(self) -> Iterator[object]:
        """A child cannot set up the provider, but it can refuse to run in any other account."""
        arguments, found = self._account.arguments, Code(f"self.{_WHERE_AM_I[self._plan.cloud][1]}")
        role = _last_role(arguments)
        if not (self._account.is_named or role):
            for key, entry in self._account.chosen_by.items():
                if key not in ("aws:allowedAccountIds", "aws:forbiddenAccountIds"):
                    message = "this chooses the account, and a child module takes its caller's provider"
                    raise self._unnamed(entry, message, " Or export with --root.")
        if "allowed_account_ids" in arguments:
            yield Call("contains", [arguments["allowed_account_ids"], found])
        if "forbidden_account_ids" in arguments:
            yield Call("!contains", [arguments["forbidden_account_ids"], found])
        if role:
            yield Call("contains", [[Call("element", [Call("split", [":", role]), _ACCOUNT_IN_ARN])], found])
        if named := arguments.get("project") or arguments.get("subscription_id"):
            yield Call("contains", [[Call("lower", [named])], Call("lower", [found])])

    def _unnamed(self, entry: Entry, message: str, otherwise: str = "") -> TriptychError:
        keys = PROVIDER_KEYS[self._plan.cloud]
        line = f"{PLUGINS[self._plan.cloud]}:{keys.account_key}: {keys.account_example}"
        remedy = f"Name the one account under `config:`, as `{line}`, and the module will run in no other."
        return TriptychError(entry.origin.problem(message, remedy + otherwise))


def _last_role(arguments: Mapping[str, object]) -> object:
    """AWS's provider assumes the web identity's role first, and then each of the others in turn."""
    roles = arguments.get("assume_role") or arguments.get("assume_role_with_web_identity")
    return roles[-1].body.get("role_arn") if isinstance(roles, list) else None


def _uses(value: object, code: str) -> bool:
    if isinstance(value, Call):
        return _uses(list(value.arguments), code)
    return any(_uses(item, code) for item in value) if isinstance(value, list) else value == Code(code)
