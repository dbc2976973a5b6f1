"""All that Triptych knows of Azure."""

from typing import TYPE_CHECKING

from triptych.core.driver import Driver
from triptych.core.graph import Symbol

__all__ = ["DRIVER", "azure"]

if TYPE_CHECKING:
    import pulumi_azure_native as azure
else:
    azure = Symbol("azure")

DRIVER = Driver(
    name="azure",
    title="Azure",
    plugin="azure-native",
    region_key="azure-native:location",
    native_keys=("azure", "azurerm"),
    url_schemes=("azblob", "azurekeyvault"),
)
