"""A load balancer, whose pool, probe and rules are resources of their own in azurerm."""

from triptych.clouds.azure.terraform.fields import Fields
from triptych.clouds.azure.terraform.spelling import Body, Spelling, Spellings, named
from triptych.core.expressions import join
from triptych.terraform.hcl import Block, Code
from triptych.terraform.resource import Kind

_POOL = Kind("azurerm_lb_backend_address_pool", "load_balancers")
_PROBE = Kind("azurerm_lb_probe", "load_balancers")
_RULE = Kind("azurerm_lb_rule", "load_balancers")


def _load_balancer(fields: Fields, balancer: Spelling) -> Body:
    def link(kind: Kind, argument: str, body: Body, name: str | None = None) -> Code:
        import_id = join(balancer.id, f"/{argument}/", body["name"])
        return balancer.link(kind, argument, import_id, {"loadbalancer_id": balancer.id, **body}, name)

    [front], [pool], [probe] = map(
        fields.each, ("frontend_ip_configurations", "backend_address_pools", "probes")
    )
    frontend = {
        **front.same("name", "zones", "private_ip_address"),
        "private_ip_address_allocation": front.take("private_ip_allocation_method"),
        "subnet_id": front.take("subnet.id"),
        "public_ip_address_id": front.take("public_ip_address.id"),
    }
    pool_id = link(_POOL, "backendAddressPools", pool.same("name"))
    checks = probe.same("name", "protocol", "port", "request_path", "interval_in_seconds", "probe_threshold")
    probe_id = link(_PROBE, "probes", checks)
    for rule in fields.each("load_balancing_rules"):
        for part in ("frontend_ip_configuration", "backend_address_pool", "probe"):
            rule.take(f"{part}.id")  # there is one of each
        body = rule.same("name", "protocol", "frontend_port", "backend_port", "disable_outbound_snat") | {
            "frontend_ip_configuration_name": frontend["name"],
            "backend_address_pool_ids": [pool_id],
            "probe_id": probe_id,
        }
        link(_RULE, "loadBalancingRules", body, f"{balancer.node.key.name}-{body['name']}")
    return named(fields, "load_balancer_name") | {
        "sku": fields.take("sku.name"),
        "frontend_ip_configuration": Block(frontend),
    }


SPELLINGS: Spellings = {"azure.network.LoadBalancer": (Kind("azurerm_lb", "load_balancers"), _load_balancer)}
