"""The steps of each operation, and where each stops before damage."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace

from triptych.automation.drift import Survey
from triptych.automation.engine import Engine
from triptych.automation.errors import (
    CancelledError,
    DestructiveChangeError,
    EngineError,
    SpecError,
    StackLockedError,
)
from triptych.automation.events import Recorder
from triptych.automation.recovery import found_by_failure, settle, unfinished
from triptych.automation.results import Change, DriftReport, Notice, Planned, Result
from triptych.automation.state import State
from triptych.core.drift_fields import VOLUMES
from triptych.core.errors import Problem, first_few
from triptych.core.wire import Urn
from triptych.engine.resource_group import RESOURCE_GROUP

Confirm = Callable[[Result], bool]

_MOST_NAMED = 10
_MOST_CHECKPOINTED = 200
_RECREATE_VOLUMES = "TRIPTYCH_RECREATE_VOLUMES"
_UNATTENDED = "If that is meant, confirm it in a terminal without --yes, or pass --allow-destructive."


@dataclass(frozen=True)
class Consent:
    confirm: Confirm | None
    allow_destructive: bool = False


def preview(engine: Engine) -> Result:
    _begin(engine)
    return _result(engine, _preview(engine))


def up(engine: Engine, consent: Consent) -> Result:
    state, planned = _begin(engine), _preview(engine)
    agreed = _agree(engine, planned, _result(engine, planned), consent)
    # The files may have been edited while the question stood.
    if consent.confirm and agreed is not None and state.resources:
        _hold_to(agreed, planned := _preview(engine))
    _require_unchanged(engine, state)
    return _update(engine, state, planned, agreed)


def drift(engine: Engine) -> DriftReport:
    _begin(engine, create=False)
    survey, _, failure = _survey(engine)
    if failure and not survey.obstacles:
        engine.tell(Notice(f"edits that are not yet applied could not be listed: {failure}"))
    return DriftReport(survey.drift, [] if failure else survey.pending, engine.warnings)


def reconcile(engine: Engine, consent: Consent, *, recreate_volumes: bool) -> Result:
    """Saves no refresh before all is agreed: the state would forget the drift, and a lost volume with it."""
    state = _begin(engine, create=False)
    survey, planned, failure = _survey(engine)
    if not recreate_volumes:
        del engine.env[_RECREATE_VOLUMES]
    if survey.obstacles:
        raise SpecError(*survey.obstacles)
    if failure:
        raise failure
    if survey.lost_volumes and not recreate_volumes:
        remedy = "Nothing was changed. To go on with an empty volume in its place, pass --recreate-volumes."
        lost = (
            Problem(f"the volume {each.resource} is gone, with its data", remedy)
            for each in survey.lost_volumes
        )
        raise DestructiveChangeError(*lost)
    left = survey.unrepairable
    plan = replace(
        _result(engine, planned),
        changes=list(survey.changes.values()),
        repaired=[each for each in survey.drift if each not in left],
        unrepaired=left,
    )
    if not plan.changes:
        return plan
    agreed = _agree(engine, planned, plan, consent)
    _require_unchanged(engine, state)
    if survey.to_refresh:
        engine.run("refresh", Recorder(), target=survey.to_refresh)
        state = engine.state()
    # The program reads the saved state, and has only now seen the drift.
    _hold_to(agreed, planned := _preview(engine))
    _require_unchanged(engine, state)
    return replace(_update(engine, state, planned, agreed), repaired=plan.repaired, unrepaired=left)


def destroy(engine: Engine, confirm: Confirm | None, *, delete_protected: bool) -> Result:
    state = _begin(engine, create=False)
    protected = [entry for entry in state.entries if entry.get("protect")]
    if not delete_protected and (others := [entry for entry in protected if entry["type"] not in VOLUMES]):
        # A machine that stayed would lose its routes, rules and attachments.
        names = first_few([f"{Urn.of(entry['urn']).name} ({entry['type']})" for entry in others], _MOST_NAMED)
        raise DestructiveChangeError(
            Problem(
                f"nothing was deleted, because the stack '{engine.site.stack}' holds protected resources: {names}",
                "Remove `protect: true` and run `up` first, or pass --delete-protected.",
            )
        )
    guarded = state.needed_by_protected()
    retaining = state.retaining(RESOURCE_GROUP)  # A stack that 0.2.0 last updated would not keep its group.
    needed = set() if delete_protected else guarded
    kept = [each for each in state.resources if each.urn in needed]
    retained = {entry["urn"] for entry in retaining.entries if entry.get("retainOnDelete")}
    doomed = [
        Change("delete", each.type, each.name, retained=each.urn in retained)
        for each in state.resources
        if each.urn not in needed
    ]
    plan = Result(doomed, {}, engine.warnings, kept=kept)
    _ask(engine, plan, confirm)
    if kept and not doomed:
        return plan
    if confirm:
        _require_unchanged(engine, state)
    if retaining != state:
        engine.save(retaining)
    _hurry_a_large_rehearsal(engine, len(state.entries))
    # What is protected goes last, so that whoever sees the mistake and cancels still has the data.
    done: dict[str, Change] = {}
    if not protected or any(each.urn not in guarded for each in state.resources):
        done = engine.run("destroy", Recorder(), exclude_protected=bool(protected)).changes()
    if protected and delete_protected:
        done |= _destroy_protected(engine, {entry["urn"] for entry in protected})
    forgotten = {(change.type, change.name) for change in doomed if change.retained}
    changes = [replace(each, retained=(each.type, each.name) in forgotten) for each in done.values()]
    return Result(_in_order(changes), {}, engine.warnings, kept=kept)


def _destroy_protected(engine: Engine, urns: Collection[str]) -> dict[str, Change]:
    """Whatever outlives a failure is protected again, or the next plain `destroy` would take it."""
    try:
        engine.pulumi("state", "unprotect", "--all", "--yes")
        return engine.run("destroy", Recorder()).changes()
    except BaseException:
        state = (mender := engine.uncancelled()).state()
        entries = [entry | {"protect": True} if entry["urn"] in urns else entry for entry in state.entries]
        if entries != state.entries:
            mender.save(State(state.deployment | {"resources": entries}))
        raise


def _in_order(changes: Iterable[Change]) -> list[Change]:
    return sorted(changes, key=lambda change: (change.name, change.type))


def _begin(engine: Engine, *, create: bool = True) -> State:
    state = engine.state(create=create)
    for warning in unfinished(state, engine.site.stack):
        engine.tell(Notice(warning))
    return state


def _preview(engine: Engine) -> Recorder:
    return engine.run("preview", Recorder(), policy_packs=engine.site.policy_packs)


def _survey(engine: Engine) -> tuple[Survey, Recorder, SpecError | EngineError | None]:
    """The refresh comes first, so drift is known even if the description no longer passes."""
    recorder, failure = Recorder(), None
    engine.env[_RECREATE_VOLUMES] = "1"  # or a lost volume would end the program before its other steps
    try:
        engine.run("preview", recorder, refresh=True, policy_packs=engine.site.policy_packs)
    except (SpecError, EngineError) as error:
        if (
            not recorder.readings.keys() >= {each.urn for each in engine.state().resources}
            or recorder.misread
        ):
            raise
        failure = error
    return Survey(recorder, is_whole=not failure), recorder, failure


def _agree(engine: Engine, planned: Recorder, plan: Result, consent: Consent) -> Collection[str] | None:
    """The URNs that may be replaced or deleted, or None for any."""
    _ask(engine, plan, consent.confirm)
    if consent.allow_destructive:
        return None
    if not consent.confirm:
        _hold_to((), planned, _UNATTENDED)
    return planned.destroying


def _ask(engine: Engine, plan: Result, confirm: Confirm | None) -> None:
    engine.tell(Planned(plan))
    if confirm and not confirm(plan):
        raise CancelledError(Problem(f"stopped: nothing in the stack '{engine.site.stack}' was changed", ""))


def _hold_to(
    agreed: Collection[str] | None,
    planned: Recorder,
    remedy: str = "That was not in the preview that was agreed to. Run it again.",
) -> None:
    changes = [] if agreed is None else [each for urn, each in planned.changes().items() if urn not in agreed]
    if told := [_damage(change) for change in changes if change.is_destructive]:
        raise DestructiveChangeError(*(Problem(each, "") for each in told[:-1]), Problem(told[-1], remedy))


def _damage(change: Change) -> str:
    cause = f", because of {', '.join(change.fields)}" if change.fields else ""
    return f"this would {change.op} {change.name} ({change.type}){cause}"


def _require_unchanged(engine: Engine, previewed: State) -> None:
    """A preview takes no lock. What another run has made since would be deleted unseen."""
    if engine.state() != previewed:
        message = f"another run changed the stack '{engine.site.stack}' during the preview"
        raise StackLockedError(
            Problem(message, "This run changed nothing. Run it again when the other has ended.")
        )


def _update(engine: Engine, state: State, planned: Recorder, agreed: Collection[str] | None) -> Result:
    _hurry_a_large_rehearsal(engine, len(planned.steps))
    done: dict[str, Change] = {}
    while True:
        recorder = Recorder(planned)
        try:
            engine.run("up", recorder, may_destroy=agreed, policy_packs=engine.site.policy_packs)
            break
        except EngineError:
            if not (state.pending and (found := found_by_failure(state := engine.state(), recorder))):
                raise
        done |= recorder.changes()
        settle(engine, found, forget=False)
        engine.tell(Notice(f"adopted what a killed run had created: {', '.join(found)}"))
        _hold_to(agreed, _preview(engine))
    return replace(_result(engine, recorder), changes=_in_order((recorder.changes() | done).values()))


def _hurry_a_large_rehearsal(engine: Engine, resources: int) -> None:
    """Writing the whole state after every step takes quadratic time, and there is nothing real to lose."""
    if engine.site.sandbox and resources > _MOST_CHECKPOINTED:
        engine.env["PULUMI_SKIP_CHECKPOINTS"] = "true"


def _result(engine: Engine, recorder: Recorder) -> Result:
    return Result(list(recorder.changes().values()), recorder.outputs, engine.warnings, recorder.violations)
