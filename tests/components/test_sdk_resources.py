"""The provider's own resources, as `resource`, `resources` and `find()` give them to a program."""

import asyncio

import pulumi
import pulumi_gcp as gcp
import pytest

from tests.support import MACHINE, run_on
from triptych import Instance, Network


def test_a_resource_has_the_sdks_own_class_even_when_taken_in_an_apply():
    def program():
        web = Instance("web", network=Network("app"))
        taken = web.network.id.apply(lambda _: web.machines[0].resource)
        pulumi.export("is_exact", taken.apply(lambda each: type(each) is gcp.compute.Instance))
        pulumi.export("link", taken.apply(lambda each: each.self_link))

    result = run_on("gcp", program)
    assert result.outputs == {
        "is_exact": True,
        "link": result.one(MACHINE["gcp"], "web-0").outputs["selfLink"],
    }


def test_an_export_of_a_whole_machine_or_component_has_its_resources():
    def program():
        web = Instance("web", network=Network("app"))
        pulumi.export("machines", web.machines)
        pulumi.export("network", web.network)

    result = run_on("gcp", program)
    link = result.one(MACHINE["gcp"], "web-0").outputs["selfLink"]
    assert result.outputs["machines"][0]["resource"]["self_link"] == link
    network = result.one("gcp:compute/network:Network", "app")
    assert network.urn in [each["urn"] for each in result.outputs["network"]["resources"]]


def test_a_cycle_through_a_resource_is_an_error_and_no_hang():
    async def program():
        network = Network("app")
        web = Instance("web", network=network, opts=pulumi.ResourceOptions(depends_on=[network]))
        options = pulumi.ResourceOptions(parent=network, depends_on=[web.machines[0].resource])
        await asyncio.wait_for(gcp.compute.Address("mine", opts=options).urn.future(), 20)

    with pytest.raises(RuntimeError, match="circular dependency"):
        run_on("gcp", program)
