"""The words in which `table.py` is written."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

# What a cloud's server saw happen to a machine. One that no scenario names must get no request at all.
CREATED = "created"
DELETED = "deleted"
REPLACED = "deleted, then created"
RESTARTED = "stopped, then started"
DETACHED = "stopped while a volume came off, then started"
RUNNING = "changed, if at all, while it ran"


class Target(NamedTuple):
    tool: str  # "pulumi" or "tofu"
    cloud: str

    def __str__(self):
        return f"{self.tool}_{self.cloud}"

    @property
    def names(self):
        """What `Per` and `only` may call it, with the most exact first."""
        return str(self), self.cloud, self.tool, "default"


TARGETS = [
    *(Target("tofu", cloud) for cloud in ("aws", "gcp", "azure")),
    *(Target("pulumi", cloud) for cloud in ("aws", "gcp")),
]


class Per:
    """A value that differs, as in `Per(tofu_azure=1, gcp=2, default=3)`. With no branch, its key is left out."""

    def __init__(self, **branches):
        self.branches = branches


def chosen(value, target):
    if isinstance(value, Per):
        return next((value.branches[name] for name in target.names if name in value.branches), None)
    if isinstance(value, dict):
        pairs = ((key, chosen(each, target)) for key, each in value.items())
        return {key: each for key, each in pairs if each is not None}
    return value


@dataclass(frozen=True)
class Scenario:
    row: str
    """The kind of edit, by which docs/edits.yaml refers to it."""
    edit: dict = field(default_factory=dict)
    """A merge patch of the description. None removes a key, and a function is given the stack's outputs."""
    machines: dict = field(default_factory=dict)
    """What happens to each machine. `*` stands for those that no scenario of the update names."""
    facts: dict = field(default_factory=dict)
    """The facts of `views.py` that change, each with its new value or a test of (old, new, all facts).

    Every other fact must stay, except those of a machine that is created or deleted, and `OF_A_BUILD` of one
    that is replaced.
    """
    goes: str | Per = ""
    """A pattern for the names of what else may be deleted or replaced, besides machines and their attachments."""
    refused: str = ""
    """Words of the error. The edit is then taken back."""
    first: Callable | None = None
    """Is given the stack, to do what no edit of the description can."""
    only: str = "default"
    """The names of the targets that it is for."""

    def on(self, target):
        expected = ("machines", "facts", "goes")
        return replace(self, **{name: chosen(getattr(self, name), target) for name in expected})


def updates_on(target, table):
    """{title: scenarios} of the updates in which a target has something to do."""
    updates = {
        title: [each.on(target) for each in scenarios if set(each.only.split()) & set(target.names)]
        for title, scenarios in table.items()
    }
    return {title: scenarios for title, scenarios in updates.items() if scenarios}


def groups(**edits):
    return {"instances": edits}


def network(**edits):
    return {"network": edits}


def balancers(**edits):
    return {"loadBalancers": edits}


def holds(text):
    return lambda old, new, facts: text in new and text not in (old or "")


def now_lists(name):
    return lambda old, new, facts: facts[name] in set(new.split()) - set(old.split())


def same_as(name):
    return lambda old, new, facts: new == facts[name]


def one_new(old, new, facts):
    return len(new) == 1 and new.isdisjoint(old)


def something(old, new, facts):
    return bool(new)


def nothing(old, new, facts):
    return not new
