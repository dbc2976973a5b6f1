"""What a program asked for. Property names are the provider's (`instanceType`), and secrets are revealed."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from triptych.core.errors import Problem, TriptychError, suggest

if TYPE_CHECKING:
    from triptych.testing.snapshot import Snapshot


class Step(NamedTuple):
    op: str
    """`create`, `update` or `delete`. A replacement is a `delete` and a `create`, in either order."""
    type: str
    name: str


@dataclass(frozen=True)
class Resource:
    """One resource, with its options as the engine would get them.

    `inputs` and `outputs` have the provider's names, such as `instanceType`. Secrets are revealed in them, and
    `secret_inputs` names the inputs that hold one. `parent`, `dependencies` and `provider` are URNs.
    """

    urn: str
    type: str
    name: str
    id: str | None
    """None for a component, and in a preview."""
    inputs: dict[str, Any]
    outputs: dict[str, Any]
    secret_inputs: list[str]
    """The inputs that are, or hold, a secret."""
    parent: str | None
    """A URN, as are `dependencies` and `provider`. None directly under the stack."""
    dependencies: list[str]
    provider: str | None
    protect: bool
    ignore_changes: list[str]
    replace_on_changes: list[str]
    delete_before_replace: bool
    retain_on_delete: bool


@dataclass(frozen=True)
class Result:
    """What a program asked for under mocks.

    `outputs` holds the stack's exports as plain data, and `resources` its cloud resources, components and explicit
    providers. `steps` lists what was done to cloud resources, in order, each with its `op`, `type` and `name`.
    `made_up` names the types and functions that have no stand-in, and whose results were made up.
    """

    resources: list[Resource]
    """Cloud resources, components and explicit providers, by name and then type."""
    outputs: dict[str, Any]
    made_up: list[str] = field(default_factory=list)
    """The types and functions that have no stand-in, and whose results were made up."""
    steps: list[Step] = field(default_factory=list)
    """What was done to cloud resources, in order."""
    _snapshot: "Snapshot | None" = field(default=None, repr=False, compare=False)

    def of_type(self, token: str) -> list[Resource]:
        """Returns the resources of a type, such as `aws:ec2/instance:Instance`."""
        return [resource for resource in self.resources if resource.type == token]

    def one(self, token: str, name: str) -> Resource:
        """Returns the resource of that type and name, or raises a `LookupError`."""
        named = {resource.name: resource for resource in self.of_type(token)}
        if name not in named:
            raise LookupError(f"there is no {token} named '{name}'. {suggest(name, named) if named else ''}")
        return named[name]

    @property
    def counts(self) -> dict[str, int]:
        """The number of machines that each scaled group has, by the group's name."""
        return self._deployed("counts").counts()

    @property
    def records(self) -> dict[str, list[str]]:
        """What each of the stack's DNS names points to: addresses of both families, or another name."""
        return self._deployed("records").records()

    def scaled(self, group: str, count: int) -> "Result":
        """Returns this result after the autoscaler has given a group this many machines, for a run to follow."""
        return replace(self, _snapshot=self._deployed("scaled").scaled(group, count))

    def with_record(self, name: str, value: str) -> "Result":
        """Returns this result after someone else has made a public DNS record, for a run to follow."""
        return replace(self, _snapshot=self._deployed("with_record").with_record(name, value))

    def _deployed(self, place: str) -> "Snapshot":
        if not self._snapshot:
            remedy = "Use the result of a run that is no preview."
            raise TriptychError(Problem("that run has deployed nothing", remedy, place))
        return self._snapshot
