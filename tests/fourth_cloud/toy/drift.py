"""How to read what the toy cloud's provider reports."""

from triptych.automation.driver import DriftDriver, maps_at, values_at, with_ports


def _rule_lines(firewall, names):
    for rule in maps_at(firewall, "rules"):
        for traffic in with_ports(rule.get("protocol"), values_at(rule, "ports")):
            for source in values_at(rule, "sources"):
                yield f"{traffic} from {source}"


DRIFT = DriftDriver(
    rule_lines=_rule_lines,
    unset={"machine": {"publicIp": None}},
    boot_data=("sshKeys", "userData"),
    field_names={},
    normalize_id=str,
    volatile_keys=(),
    name_tag=None,
    taken_id=None,
    strays=None,
    remedies={},
)
