"""What Azure's values look like, where no stand-in models them."""

from triptych.clouds.azure.standin.ids import SUBSCRIPTION, group_id
from triptych.sandbox.provider.made_up import Generators, Slot
from triptych.sandbox.provider.request import guid


def _external_id(slot: Slot) -> str:
    """Returns an id in an external resource group, because all that is in one of the sandbox's must exist."""
    group = group_id(dict(slot.context), "madeup")
    if slot.path[-2:] == ("subnet", "id") or slot.name == "subnet_id":
        return f"{group}/providers/Microsoft.Network/virtualNetworks/madeup/subnets/{slot.word}"
    return f"{group}/providers/Microsoft.Resources/resources/{slot.word}"


FORMATS: Generators = {
    "location": lambda slot: slot.context["location"] or "eastus",
    "subscription_id": lambda slot: slot.context["subscription"],
    "tenant_id": lambda _: SUBSCRIPTION,
    "(principal|client|object|customer|vm|unique|app)_id|guid": lambda slot: guid(slot.digits),
    "id": _external_id,
    "provisioning_state": lambda _: "Succeeded",
    "managed_by": lambda _: "",
    r"endpoints\.\w+": lambda slot: f"https://{slot.word}.{slot.name}.example.com/",
}
