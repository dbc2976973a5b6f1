"""What a killed run leaves: operations that the engine began, and never heard the end of."""

import re
from collections.abc import Mapping

from triptych.automation.engine import Engine
from triptych.automation.errors import SpecError
from triptych.automation.events import Recorder
from triptych.automation.state import Entry, State
from triptych.core.driver import all_drivers
from triptych.core.errors import Problem, suggest
from triptych.core.resource_types import driver_of_token
from triptych.core.wire import Urn, dig


def pending_warnings(state: State, stack: str) -> list[str]:
    managed = _managed(state)
    return [_warning(operation, stack, managed) for operation in state.pending]


def ids_from_errors(state: State, failed: Recorder) -> dict[str, str]:
    """Returns the ids, by label, of the pending creates that went through, as "already exists" errors quote them."""
    id_pattern = "|".join(driver.drift.taken_id for driver in all_drivers() if driver.drift.taken_id)
    pending = {entry["urn"]: entry for entry in _adoptable(state).values()}
    return {
        _label(pending[urn]): taken
        for urn, problem in failed.errors
        if urn in pending and "already exist" in problem.message
        for taken in re.findall(id_pattern, problem.message)
        if taken.rpartition("/")[2] in pending[urn].get("inputs", {}).values()
    }


def resolve_pending(engine: Engine, adopt: Mapping[str, str], *, forget: bool) -> None:
    """Takes pending creates into the state under their ids, and has the providers fill in the rest."""
    state = engine.state()
    adoptable = _adoptable(state)
    problems = []
    for label in adopt:
        if label not in adoptable:
            remedy = suggest(label, adoptable) if adoptable else "No create is pending."
            problems.append(Problem(f"'{label}' is not waiting to be adopted", remedy))
    if problems:
        raise SpecError(*problems)
    adopted = [
        adoptable[label] | {"id": taken, "outputs": adoptable[label].get("inputs", {})}
        for label, taken in adopt.items()
    ]
    urns = [entry["urn"] for entry in adopted]
    left = [each for each in state.pending if not forget and each["resource"]["urn"] not in urns]
    # A replacement takes the place of the entry that it has deleted, before the entries that depend on that.
    unplaced = dict(zip(urns, adopted, strict=True))
    entries = [unplaced.pop(entry["urn"], entry) for entry in state.entries]
    entries += unplaced.values()
    engine.save(State(state.deployment | {"resources": entries, "pending_operations": left}))
    if urns:
        read = engine.run("refresh", Recorder(), target=urns).refreshed
        if missing := [label for label, urn in zip(adopt, urns, strict=True) if not read[urn].found]:
            remedy = "If it exists under another id, delete it by hand before the next `up`."
            raise SpecError(
                *(Problem(f"the cloud has no {adopt[label]} for {label}", remedy) for label in missing)
            )


def _managed(state: State) -> set[str]:
    """Returns the URNs that stand for something in the cloud. A replacement keeps the entry of what it has deleted."""
    return {entry["urn"] for entry in state.entries if not entry.get("pendingReplacement")}


def _adoptable(state: State) -> dict[str, Entry]:
    managed = _managed(state)
    creates = (each["resource"] for each in state.pending if each["type"] == "creating")
    return {_label(entry): entry for entry in creates if entry.get("custom") and entry["urn"] not in managed}


def _label(entry: Entry) -> str:
    """Includes the type, because a machine, its interface and its address have one name."""
    return f"{entry['type'].rpartition(':')[2]}/{Urn.of(entry['urn']).name}"


def _warning(operation: Entry, stack: str, managed: set[str]) -> str:
    entry = operation["resource"]
    driver = driver_of_token(entry["type"])
    began = f"another run, killed or still going, began {operation['type']} {_label(entry)}"
    if driver and (tag := driver.drift.name_tag):
        name = dig(entry, "inputs", driver.types.tags_path, tag)
        if isinstance(name, str):
            began += f" ({tag}={name})"
    if operation["type"] != "creating":
        return f"{began}. `triptych up {stack}` first looks whether that went through."
    forget = f"`triptych recover {stack} --forget`"
    if entry["urn"] in managed:
        return f"{began}, which has been made again. Delete the first one if the cloud has two, then run {forget}."
    if not driver or driver.drift.taken_id:
        return f"{began}. If the cloud has it, `up` takes it in. If not, {forget} ends this warning."
    return (
        f"{began}. If the cloud has it, it may be made twice: "
        f"`triptych recover {stack} --adopt {_label(entry)}=ID` takes it in. If not, {forget} ends this warning."
    )
