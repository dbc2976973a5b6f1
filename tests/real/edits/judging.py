"""Compares what was seen of an update with what its scenarios say. Each function yields the differences."""

import re

from tests.real.edits.scenarios import CREATED, DELETED, DETACHED, REPLACED, RESTARTED, RUNNING
from tests.real.edits.views import OF_A_BUILD

_MACHINE_OR_LINK = re.compile("(instance|virtual_machine|attachment|membership)$", re.IGNORECASE)


def differences(scenarios, outcome):
    """For a tool that deploys to a server."""
    if any(each.refused for each in scenarios):
        yield from unsaid_refusals(scenarios, outcome)
    elif outcome.errors:
        yield f"the update failed: {outcome.errors}"
        return
    machines = {name: fate for each in scenarios for name, fate in each.machines.items()}
    facts = {name: value for each in scenarios for name, value in each.facts.items()}
    yield from _of_machines(machines, outcome.requests)
    yield from _of_facts(machines, facts, outcome.before, outcome.after)
    yield from _of_steps(machines, [each.goes for each in scenarios if each.goes], outcome.steps)
    if outcome.steps and not (machines or facts):
        yield f"nothing should happen, but the steps were {sorted(outcome.steps)}"
    if outcome.left_to_do:
        yield f"the next plan is not empty: {outcome.left_to_do}"


def unsaid_refusals(scenarios, outcome):
    errors = " ".join(outcome.errors.split())
    missing = [each.refused for each in scenarios if not each.refused or each.refused not in errors]
    if missing or "Traceback" in errors:
        yield f"{missing} should be in the errors: {outcome.errors}"


def _fate(requests):
    order = " ".join(each for each in requests if each != "write")
    patterns = {
        RUNNING: "",
        CREATED: "create",
        RESTARTED: "(stop )+start",
        # Only AWS's history has `detach`, which must follow a stop.
        DETACHED: "(stop )+detach start",
        DELETED: "(stop( stop| detach)* )?delete",
        REPLACED: "(stop( stop| detach)* )?delete create",
    }
    return next((fate for fate, pattern in patterns.items() if re.fullmatch(pattern, order)), order)


def _of_machines(machines, requests):
    for name in sorted((machines | requests).keys() - {"*"}):
        wanted, seen = machines.get(name) or machines.get("*", "left alone"), requests.get(name, [])
        if _fate(seen) != wanted:
            yield f"{name} should be {wanted}, but its requests were {seen}"


def _of_facts(machines, facts, before, after):
    for name in sorted(before | after | facts):
        subject, _, fact = name.partition(".")
        fate, old, new = machines.get(subject), before.get(name), after.get(name)
        if name in facts:
            wanted = facts[name]
            if not (wanted(old, new, after) if callable(wanted) else new == wanted):
                yield f"{name} should be {getattr(wanted, '__qualname__', wanted)}, but went from {old} to {new}"
        elif fate == REPLACED and fact == "bootDisk":
            if old == new:
                yield f"{subject} kept its boot disk"
        elif fate in (CREATED, DELETED) or (fate == REPLACED and fact in OF_A_BUILD):
            continue
        elif old != new and not (f"{subject}.id" in facts and None in (old, new)):  # A volume comes or goes.
            yield f"{name} should stay, but went from {old} to {new}"


def _of_steps(machines, patterns, steps):
    leaving = [name for name, fate in machines.items() if fate in (DELETED, REPLACED)]
    for op, kind, name in sorted(step for step in steps if step[0] not in ("create", "update")):
        with_its_machine = _MACHINE_OR_LINK.search(kind) and any(each in name for each in leaving)
        if not (with_its_machine or any(re.search(each, name) for each in patterns)):
            yield f"no scenario should {op} the {kind} {name}"
