"""What the policies read from the toy cloud's resources, under Pulumi's names and Terraform's."""

from triptych.policy.conventions import not_blank
from triptych.policy.driver import COMMON_FREE_TYPES, PolicyDriver
from triptych.policy.facts import Facts, ImageIdentity, IngressRule, Usage, disk_usage
from triptych.policy.rules.images import stock_images


def _machine(machine):
    usage = [Usage("machine", machine.first("type")), disk_usage("flash", machine.first("disk_gb"), 0, 0)]
    return Facts(
        types=machine.all("type"), images=machine.all("image"), tags=machine.keys("tags"), usage=usage
    )


def _volume(volume):
    return Facts(tags=volume.keys("tags"), usage=[disk_usage("flash", volume.first("size_gb"), 0, 0)])


def _address(address):
    return Facts() if address.first("subnet") else Facts(usage=[Usage("address")])


def _firewall(firewall):
    rules = firewall.blocks("rules")
    return Facts(
        ingress=[
            IngressRule(each.all("sources"), each.first("protocol"), each.all("ports")) for each in rules
        ]
    )


def _complete_facts(facts, kind, arguments, provider):
    facts.region = "playroom"  # The cloud has no other.


def _identify_image(image):
    name = next((each.name for each in stock_images("toy") if each.reference == image), None)
    return ImageIdentity(ids=(image,), publisher=image.partition("/")[0], catalog_name=name)


READERS = PolicyDriver(
    providers=("toy",),
    readers={
        _machine: ("compute.Machine", "toy_machine"),
        _volume: ("compute.Volume", "toy_volume"),
        _address: ("compute.Address", "toy_address"),
        _firewall: ("compute.Firewall", "toy_firewall"),
    },
    complete_facts=_complete_facts,
    free_types=COMMON_FREE_TYPES,
    tags_word="tags",
    tag_key_case="sensitive",
    public_service_tags=(),
    has_disabled_vcpus=lambda machine_type: False,
    identify_image=_identify_image,
    every_image_has_publisher=True,
    check_publisher=not_blank,
    read_lookup=None,
    look_up_image=None,
    never_computed=("rule",),
    complete_from_plan=None,
)
