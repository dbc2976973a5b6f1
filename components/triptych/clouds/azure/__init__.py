"""All that Triptych knows of Azure."""

from typing import TYPE_CHECKING

from triptych.core.driver import Driver
from triptych.core.symbols import Symbol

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
    credential_prefixes=("ARM_", "AZURE_", "IDENTITY_", "MSI_"),
    sandbox_environment=lambda home: {
        "AZURE_CONFIG_DIR": str(home / "azure"),
        "AZURE_POD_IDENTITY_AUTHORITY_HOST": "http://127.0.0.1:9",
        "ARM_USE_MSI": "false",
    },
)
