import pulumi

from triptych import Deployment, Instance, LoadBalancer, Network, Organization

KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFf18tkMouRFLYeZ1ODd6cfD/sOibqy/vUZEgcnivGhW ops@example.com"

net = Network("app", addresses={"office": pulumi.Output.from_input("203.0.113.0/24")})
web = Instance(
    "web",
    network=net,
    public=True,
    ssh_keys=[pulumi.Output.from_input(KEY)],
    allow={"internet": 443, "office": 22},
)
api = LoadBalancer("api", network=net, to="db", allow={web: 5432})
Instance(
    "db",
    network=net,
    volumes={"data": "20gb"},
    user_data=pulumi.Output.format("#!/bin/sh\necho {0}\n", api.host),
    ignore_drift=["size"],
    opts=pulumi.ResourceOptions(protect=True),
)
Deployment("blue", "guest.yaml")
Organization(
    "acme",
    id={"aws": "r-ab12", "gcp": "organizations/123456789012", "azure": "mg-root"},
    children=[{"id": "sandboxes"}],
)
