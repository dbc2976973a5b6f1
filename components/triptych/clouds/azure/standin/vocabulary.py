"""What Azure's values look like, where no stand-in models them."""

from triptych.clouds.azure.standin.ids import SUBSCRIPTION, group_id
from triptych.sandbox.provider.draft import guid
from triptych.sandbox.provider.made_up import Blank, Vocabulary


def _outside_id(blank: Blank) -> str:
    """In a resource group of its own, because all that is in one of the sandbox's must exist."""
    group = group_id(dict(blank.place), "madeup")
    if blank.path[-2:] == ("subnet", "id") or blank.name == "subnet_id":
        return f"{group}/providers/Microsoft.Network/virtualNetworks/madeup/subnets/{blank.word}"
    return f"{group}/providers/Microsoft.Resources/resources/{blank.word}"


VOCABULARY = Vocabulary(
    {
        "location": lambda blank: blank.place["location"] or "eastus",
        "subscription_id": lambda blank: blank.place["subscription"],
        "tenant_id": lambda _: SUBSCRIPTION,
        "(principal|client|object|customer|vm|unique|app)_id|guid": lambda blank: guid(blank.digits),
        "id": _outside_id,
        "provisioning_state": lambda _: "Succeeded",
        "managed_by": lambda _: "",
        r"endpoints\.\w+": lambda blank: f"https://{blank.word}.{blank.name}.example.com/",
    },
    always_set=("properties.vault_uri",),
)
