"""Finds or makes the provider that a component's resources use."""

import pulumi

from triptych.core import compat
from triptych.core.driver import Driver
from triptych.core.errors import Problem, TriptychError
from triptych.engine import sdk
from triptych.engine.errors import refusing
from triptych.plan.model import NetworkPlan


def inherited_provider(resource: pulumi.Resource, driver: Driver) -> pulumi.ProviderResource | None:
    return resource.get_provider(f"{driver.plugin}:index:Any")


def explicit_provider(driver: Driver, name: str, region: str) -> pulumi.ProviderResource:
    """Makes a provider with the stack's config for it, and with this region."""
    prefix = f"{driver.plugin}:"
    credentials = sdk.class_options(f"{driver.name}.Provider").secret_outputs
    settings: dict[str, pulumi.Input[str]] = {}
    for key, value in compat.all_config().items():
        if key.startswith(prefix):
            setting = key.removeprefix(prefix)
            is_secret = setting in credentials or compat.is_secret_config(key)
            settings[setting] = pulumi.Output.secret(value) if is_secret else value
    settings[driver.region_key.removeprefix(prefix)] = region
    options = pulumi.ResourceOptions(version=sdk.plugin_version(driver.name))
    return pulumi.ProviderResource(driver.plugin, name, settings, options)


def require_same_region(
    provider: pulumi.ProviderResource | None, driver: Driver, network: NetworkPlan
) -> None:
    def check(region: object) -> None:
        if region and str(region).replace(" ", "").lower() != network.region.name:
            message = f"the region is {network.region.name}, but its provider's is {region}"
            with refusing():
                raise TriptychError(Problem(message, "Make them agree.", f"{network.name}.region"))

    region = getattr(provider, driver.region_key.partition(":")[2], None)
    if isinstance(region, str):
        check(region)
    elif region is not None:
        pulumi.Output.from_input(region).apply(check)
