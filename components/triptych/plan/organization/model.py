"""A tree as units and accounts that each name their parent."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from triptych.core.driver import Cloud, get_driver
from triptych.core.expressions import Fact, Setting, Tags, Text, digest
from triptych.spec.report import KeyPath

if TYPE_CHECKING:
    from triptych.plan.organization.driver import OrganizationDriver

ROOT = ""
"""Stands for the existing parent, where a unit's id is expected. Records hold it."""


@dataclass(frozen=True)
class Member:
    id: str
    name: str
    parent: "Unit | None"
    """None for a member that is directly under the existing parent."""
    path: KeyPath

    @cached_property
    def logical_name(self) -> str:
        """Its resource's name: the id or, where that is no plain name, one that keeps `a-b` and `A_B` apart."""
        if re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", self.id):
            return self.id
        slug = "-".join(re.findall(r"[a-z0-9]+", self.id.lower()))
        if slug[0].isdigit():
            slug = f"id-{slug}"
        return f"{slug}--{digest(self.id, 8)}"

    @property
    def parent_id(self) -> str:
        return self.parent.id if self.parent else ROOT

    @property
    def fact(self) -> Fact:
        return Fact("organization", self.id)

    def ancestors(self) -> Iterator["Unit"]:
        if self.parent:
            yield self.parent
            yield from self.parent.ancestors()


@dataclass(frozen=True)
class Unit(Member):
    """An organizational unit, a folder or a management group."""

    level: int


@dataclass(frozen=True)
class Account(Member):
    """An account, a project or a subscription."""

    is_new: bool
    handle: Text
    """What its cloud tells it apart by: an email, a project id, an alias, or an existing subscription's GUID."""
    billing: Text | None = None


@dataclass(frozen=True)
class OrganizationPlan:
    cloud: Cloud
    root: Text
    root_name: str | None
    units: tuple[Unit, ...]
    """Each unit comes after its parent, and siblings are in the order of their ids."""
    accounts: tuple[Account, ...]
    user_tags: Mapping[str, Text]
    left_behind: Mapping[str, str] = field(default_factory=dict)
    """Accounts that a live stack has forgotten, and the lowest unit of the tree that each is under."""

    @cached_property
    def ids(self) -> frozenset[str]:
        return frozenset(member.id for member in (*self.units, *self.accounts))

    @cached_property
    def retained_units(self) -> frozenset[str]:
        """The units that must outlive the stack, because an account that outlives it is in them."""
        if not self.driver.keeps_accounts_in_units:
            return frozenset()
        homes = set(self.left_behind.values())
        members = (*self.accounts, *(unit for unit in self.units if unit.id in homes))
        return frozenset(homes | {unit.id for member in members for unit in member.ancestors()})

    @property
    def driver(self) -> "OrganizationDriver":
        driver = get_driver(self.cloud).organization
        assert driver
        return driver

    def tags(self) -> Tags:
        return Tags(Setting("tags", self.user_tags), {})

    def outputs(self) -> dict[str, Text]:
        ids: dict[str, Text] = {unit.id: unit.fact for unit in self.units}
        ids |= {account.id: account.fact if account.is_new else account.handle for account in self.accounts}
        return dict(sorted(ids.items()))


def draw(plan: OrganizationPlan) -> str:
    """Draws the tree as text, one line for each unit and account."""
    below: defaultdict[str, list[Member]] = defaultdict(list)
    for member in (*plan.accounts, *plan.units):
        below[member.parent_id].append(member)

    def lines(parent: str, indent: str) -> Iterator[str]:
        for member in below[parent]:
            is_last = member is below[parent][-1]
            label = _label(member.name, member.id)
            if isinstance(member, Account):
                kind = plan.driver.account
                label += f": new {kind}" if member.is_new else f": {kind} {member.handle}"
            yield f"{indent}{'└──' if is_last else '├──'} {label}"
            yield from lines(member.id, indent + ("    " if is_last else "│   "))

    return "\n".join([_label(plan.root_name, str(plan.root)), *lines(ROOT, "")])


def _label(name: str | None, id: str) -> str:
    return f"{name} ({id})" if name and name != id else id
