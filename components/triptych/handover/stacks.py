"""Finds a deployed stack's networks, with the machines in each."""

from collections.abc import Iterator

from triptych.automation import Stack
from triptych.core.errors import Problem, TriptychError
from triptych.handover.inventory import DeployedStack
from triptych.inspection import Part, own_program, parts_of
from triptych.plan import make_plan
from triptych.spec.reading.stack_file import from_target


def deployed_networks(stack: Stack) -> Iterator[DeployedStack]:
    """Yields a stack's networks. Each of several counts as a stack of its own, called `STACK.NETWORK`."""
    source = from_target(stack.name)
    if not (program := own_program(stack.name, source)):
        yield DeployedStack(stack.name, make_plan(source), stack.outputs())
        return
    parts = [part for part in parts_of(source, program) if part.plan.network]
    if not parts:
        raise TriptychError(Problem(f"the program of the stack '{stack.name}' makes no `Network`", ""))
    machines = stack.machines()
    for part in parts:
        name = f"{stack.name}.{part.name}" if part.name and len(parts) > 1 else stack.name
        outputs = _outputs(part, machines, stack.name) if part.name else stack.outputs()
        yield DeployedStack(name, part.plan, outputs)


def _outputs(part: Part, deployed: dict[str, dict[str, object]], stack: str) -> dict[str, object]:
    """Builds the outputs that a stack file with the same machines would export."""
    plan = part.plan
    if not any(deployed.values()):
        message = f"the stack '{stack}' has no record of deployed machines"
        raise TriptychError(Problem(message, "Run `triptych up` first."))
    machines = {
        name: machine
        for group in plan.groups
        for name, machine in deployed.get(part.prefix + group.name, {}).items()
    }
    return {"cloud": plan.cloud, "region": plan.network and plan.network.region.name, "machines": machines}
