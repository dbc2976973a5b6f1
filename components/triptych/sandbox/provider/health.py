"""Whether the sandbox's machines would pass a health check. They do, unless a rehearsal says otherwise."""

from collections.abc import Iterable

from triptych.core.wire import Urn
from triptych.sandbox.provider.store import Store
from triptych.sandbox.provider.values import Properties

FUNCTION = ":sandbox:getHealthy"
"""Ends the token of the provider function that a rollout calls in the sandbox."""


def set_machine(store: Store, machine_id: str, is_healthy: bool) -> None:
    store.set_note(f"the health of {machine_id}", {"isHealthy": is_healthy})


def set_new_machines(store: Store, stack: str, are_healthy: bool) -> None:
    set_machine(store, f"new machines in {stack}", are_healthy)


def note_new_machine(store: Store, urn: str, machine_id: str) -> None:
    """Gives a machine its health. It may have the id of a sick one that it replaces."""
    set_machine(store, machine_id, _is_healthy(store, f"new machines in {Urn.of(urn).stack}"))


def healthy(store: Store, machine_type: str, ids: Iterable[str]) -> Properties:
    machines = {each: store.by_pulumi_id(machine_type, each) for each in ids}
    return {"ids": [each for each, found in machines.items() if found and _is_healthy(store, found.id)]}


def _is_healthy(store: Store, machine_id: str) -> bool:
    return bool((store.note(f"the health of {machine_id}") or {}).get("isHealthy", True))
