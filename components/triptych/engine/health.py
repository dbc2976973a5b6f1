"""Finds which of a group's machines are healthy: by its load balancers, the program's own function, or the sandbox."""

import asyncio
import os
from collections.abc import Callable, Mapping, Sequence, Set
from typing import Any, NamedTuple

import pulumi

from triptych.core.driver import get_driver
from triptych.core.errors import Refusal
from triptych.core.graph import Key
from triptych.core.markers import SANDBOX_VARIABLE
from triptych.engine.registrar import Owner
from triptych.plan.model import NetworkPlan


class CheckedMachine(NamedTuple):
    """A machine as it is during a rollout. A `health` function gets one."""

    name: str
    id: str
    private_ip: str
    public_ip: str | None


class HealthQuery(NamedTuple):
    network: NetworkPlan
    settings: Mapping[str, Any]
    """The settings of the provider that the group uses."""
    resources: Mapping[Key, Mapping[str, Any]]
    """The outputs of the resources of one load balancer."""
    machines: Sequence[CheckedMachine]
    since: float
    """A time in seconds since the epoch. What the cloud saw before it does not count."""


class HealthDriver(NamedTuple):
    """How a cloud's load balancer is asked about its machines."""

    healthy: Callable[[HealthQuery], Set[str]]
    """Names the machines that pass the health check. Raises a `Refusal` if it cannot tell."""


def is_sandbox() -> bool:
    return bool(os.environ.get(SANDBOX_VARIABLE))


class Health(NamedTuple):
    """The health of one group."""

    network: NetworkPlan
    owner: Owner
    function: Callable[[CheckedMachine], object] | None
    balancers: Sequence[Mapping[Key, Mapping[str, Any]]]
    """The outputs of each deployed load balancer's resources."""

    async def read(self, machines: Sequence[CheckedMachine], since: float) -> set[str]:
        """Names the healthy machines. Raises a `Refusal` if that cannot be found out."""
        if not (self.function or self.balancers):
            raise Refusal("it has no load balancer that is deployed", "")
        if is_sandbox():
            return await self._ask_sandbox(machines)
        if self.function:
            return await _ask_function(self.function, machines)
        healthy, driver = {machine.name for machine in machines}, get_driver(self.network.cloud)
        for resources in self.balancers:
            query = HealthQuery(self.network, {}, resources, machines, since)
            healthy &= await asyncio.to_thread(driver.health.healthy, query)
        return healthy

    async def _ask_sandbox(self, machines: Sequence[CheckedMachine]) -> set[str]:
        token = f"{get_driver(self.network.cloud).plugin}:sandbox:getHealthy"
        options = pulumi.InvokeOptions(parent=self.owner.component, provider=self.owner.provider)
        answer = await pulumi.runtime.invoke_async(token, {"ids": [each.id for each in machines]}, options)
        healthy = set(answer.get("ids") or ())
        return {machine.name for machine in machines if machine.id in healthy}


async def _ask_function(
    function: Callable[[CheckedMachine], object], machines: Sequence[CheckedMachine]
) -> set[str]:
    """A machine for which the function raises is unhealthy, as when it refuses a connection."""
    calls = (asyncio.to_thread(function, machine) for machine in machines)
    answers = await asyncio.gather(*calls, return_exceptions=True)
    errors = [answer for answer in answers if isinstance(answer, BaseException)]
    if errors and len(errors) == len(machines):
        raise Refusal(f"its `health` function failed for every machine: {errors[0]!r}", "")
    return {
        machine.name
        for machine, answer in zip(machines, answers, strict=True)
        if answer and not isinstance(answer, BaseException)
    }
