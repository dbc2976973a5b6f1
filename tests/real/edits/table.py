"""Every row of docs/edits.md, and the rarer cases that it leaves out, as edits of one stack.

The results are written from the manual, and from "Lifecycle" in docs/terraform.md. The updates run in order,
each on what the last one left. An update is what costs time, so add a scenario to one whose other scenarios
leave its machines alone. Either all of an update's scenarios are refused, or none is. Under Pulumi, a refusal
of the network's edit hides the others.
"""

from tests.changes.disks import snapshot_id
from tests.changes.editor import ROLES
from tests.owned import DISK_KEY
from tests.real.edits.scenarios import (
    CREATED,
    DELETED,
    DETACHED,
    REPLACED,
    RESTARTED,
    RUNNING,
    Per,
    Scenario,
    balancers,
    groups,
    holds,
    network,
    nothing,
    now_lists,
    one_new,
    same_as,
    something,
)
from tests.support import CLOUDS, KEY

TEMPLATE = """#!/bin/sh
echo {{ groups.web.privateIps }} {{ groups.app.privateIps }} {{ vars.motd }} {{ secrets.token }}
"""
START = {
    "region": "frankfurt",
    "channel": "beta",
    "vars": {"motd": "hello"},
    "secrets": {"token": "first-token"},
    "addresses": {"office": ["192.0.2.0/24", "198.51.100.7"]},
    "instances": {
        "web": {
            "count": 2,
            "public": True,
            "allow": {"office": [22, 9100]},
            # Each update is one apply, and never waits. The order of a rollout has tests of its own.
            "rollout": Per(tofu={"batch": "all"}, pulumi={"pause": "0s", "health": False}),
        },
        "db": {
            "size": Per(gcp="n4-standard-2", default="large"),
            "userData": {"template": "peers.sh"},
            "volumes": {"data": {"size": "100gb", "iops": 6000, "throughput": 250}},
        },
        "app": {},
        "job": {"size": "large", "zone": 2},
        "gate": {
            "public": True,
            "privateIp": "10.0.0.10",
            "forwarding": True,
            "image": Per(
                aws="ami-71d1d5777fbef59dc", gcp="debian-cloud/debian-12"
            ),  # the AMI is the rig's Debian 12
            "disk": {"size": "30gb", "iops": Per(aws=4000)},
        },
    },
    "loadBalancers": {
        "front": {"to": "web", "public": True, "allow": {"internet": [80, 443]}, "health": "tcp:443"}
    },
}

_ONE_ROLE = Per(**{cloud: roles[:1] for cloud, roles in ROLES.items()})
_OTHER_ROLE = Per(**{cloud: roles[1:] for cloud, roles in ROLES.items()})
_OWNED_ADDRESS = Per(
    azure="/subscriptions/0b1f6471/resourceGroups/a/providers/Microsoft.Network/publicIPAddresses/a",
    default="203.0.113.200",
)
_OTHER_SNAPSHOT = Per(**{cloud: snapshot_id(cloud, 2) for cloud in CLOUDS})
_NEW_IDENTITY = Per(gcp=RESTARTED, default=RUNNING)
_RETAGGED = {"*": Per(gcp=RUNNING)}  # On GCP the first route tags every machine, and the last untags it.
_ROUTE_TABLES = "main-(public|private|other)$"  # On Azure they go with their last route.
_MORE = {"cidr": "10.0.32.0/20"}
_OUT_BY_GATE = network(nat="none", routes={"out": {"to": "0.0.0.0/0", "via": "gate-0"}})
_OUT_BY_HEIR = network(nat="none", routes={"out": {"to": "0.0.0.0/0", "via": "heir-0"}})
_OUT_BY_NAT = network(nat=None, routes=None)
_HEIR = {"public": True, "privateIp": "10.0.0.10", "forwarding": True}
_PIN_DB = groups(db={"privateIp": lambda outputs: outputs["machines"]["db-0"]["privateIp"]})


def _data(**fields):
    return groups(db={"volumes": {"data": fields}})


def _logs(**fields):
    return groups(app={"volumes": {"logs": fields}})


def _identity_of_app(outputs):
    """On AWS the output is the role's ARN, and the profile has the role's name."""
    identity = outputs["groups"]["app"]["identity"]
    return identity.rpartition("/")[2] if outputs["cloud"] == "aws" else identity


def _replaces(group, edit, facts=None, **more):
    return Scenario("Change `image`", groups(**{group: edit}), {f"{group}-0": REPLACED}, facts or {}, **more)


TABLE = {
    "another cloud": [
        Scenario("Change `cloud`", {"cloud": Per(aws="gcp", default="aws")}, refused="the deployed cloud is"),
    ],
    "another region": [
        Scenario("Change `cloud`", {"region": "london"}, refused="the deployed region is"),
    ],
    "another range": [
        Scenario("Change `cloud`", network(cidr="10.0.0.0/17"), refused="the deployed cidr is"),
    ],
    "edits that change nothing": [
        Scenario("Reorder anything", first=lambda stack: stack.reverse_everything()),
        Scenario("Reorder anything", first=lambda stack: stack.publish_newer_images(), only="aws gcp"),
        Scenario("Pin a group", groups(app={"zone": 1})),
        # Only on AWS is an assigned address sure to be in its zone's quarter of the subnet.
        Scenario("Change `privateIp`", _PIN_DB, only="pulumi_aws"),
    ],
    "additions": [
        Scenario("Pin a group", groups(app={"zone": None})),
        Scenario(
            "Add a group",
            groups(cache={"subnet": "more", "size": "large"}) | network(subnets={"more": _MORE}),
            {"cache-0": CREATED},
            {"cache-0.subnet": "more", "subnets": {"public", "private", "more"}},
        ),
        Scenario("Add a group", groups(web={"count": 3}), {"web-2": CREATED}, {"web-2.balanced": True}),
        Scenario(
            "Add a group",
            _logs(size="200gb"),
            {"app-0": RUNNING},
            {"app-0.volumes": {"app-0-logs"}, "app-0-logs.id": something, "app-0-logs.gb": 200},
        ),
        Scenario(
            "Add a group",
            network(routes={"pods": {"to": "10.200.0.0/24", "via": "gate-0"}}),
            _RETAGGED,
            {"routes": {("10.200.0.0/24", "10.0.0.10")}},
        ),
        Scenario(
            "Add a group",
            balancers(inner={"to": "db", "allow": {"web": 5432}}),
            facts={"db-0.balanced": True, "listeners": {80, 443, 5432}, "open": {22, 80, 443, 5432, 9100}},
        ),
        Scenario(
            "Add, change or remove `snapshots`",
            _data(snapshots=True),
            facts={"grants": Per(gcp=nothing, default=something)},
        ),
    ],
    "rules, ports and one machine less": [
        Scenario(
            "Add, change or remove `snapshots`",
            _data(snapshots=None),
            facts={"grants": nothing},
            goes="snapshots(-instances)?$",
        ),
        Scenario(
            "Add or remove a rule",
            groups(web={"allow": {"office": None}}, job={"allow": {"office": 2222}})
            | balancers(front={"allow": {"internet": [443, 8443]}}),
            facts={"listeners": {443, 5432, 8443}, "open": {443, 2222, 5432, 8443}},
            goes="web-from-office|front-lb-.*80",
        ),
        Scenario(
            "Disable one machine",
            groups(web={"replicas": {"web-1": {"enabled": False}}}),
            {"web-1": DELETED},
            goes="web-1|web-in-public-2",  # on GCP it was alone in its zone's instance group
        ),
    ],
    "changes in place": [
        Scenario(
            "Change `roles`",
            groups(app={"roles": _ONE_ROLE}),
            {"app-0": _NEW_IDENTITY},
            {"app-0.identity": something, "grants": one_new},
        ),
        Scenario(
            "Change `roles`", groups(job={"forwarding": True}), {"job-0": RUNNING}, {"job-0.forwarding": True}
        ),
        Scenario(
            "Change `size`",
            groups(cache={"size": "xlarge"}),
            {"cache-0": RESTARTED},
            {"cache-0.type": Per(aws="m6a.xlarge", gcp="e2-standard-4", azure="Standard_D4as_v5")},
        ),
        Scenario("Grow a volume", _data(size="200gb"), facts={"db-0-data.gb": 200}),
        Scenario(
            "Grow a volume",
            groups(web={"disk": "60gb"}),
            dict.fromkeys(["web-0", "web-2"], Per(azure=RESTARTED, default=RUNNING)),
            {"web-0.bootGb": 60, "web-2.bootGb": 60},
        ),
        Scenario(
            "Change or delete `iops`",
            _data(iops=8000, throughput=300),
            facts={"db-0-data.iops": 8000, "db-0-data.throughput": 300},
        ),
        Scenario(
            "Change or delete `iops`",
            groups(db={"disk": {"iops": 5000}}),
            {"db-0": RUNNING},
            {"db-0.bootIops": 5000},
            only="aws",
        ),
    ],
    "changes back": [
        Scenario(
            "Change `roles`",
            groups(app={"roles": _OTHER_ROLE}),
            facts={"grants": one_new},
            goes="app-(?!0|id)",
        ),
        Scenario(
            "Change `roles`",
            groups(job={"forwarding": None, "identity": _identity_of_app}),
            {"job-0": _NEW_IDENTITY},
            {"job-0.forwarding": False, "job-0.identity": same_as("app-0.identity")},
        ),
        Scenario(
            "Change or delete `iops`",
            _data(iops=None),
            facts={"db-0-data.iops": Per(gcp=3000 + 6 * 200, default=3000)},
        ),
        Scenario(
            "Change or delete `iops`",
            _data(throughput=None),
            facts={"db-0-data.throughput": Per(aws=125, gcp=140 + 300)},
            only="aws gcp",
        ),
        Scenario(
            "Change or delete `iops`",
            groups(db={"disk": None}, gate={"disk": {"iops": 3500}}),
            {"db-0": RUNNING, "gate-0": RUNNING},
            {"db-0.bootIops": 3000, "gate-0.bootIops": 3500},
            only="aws",
        ),
    ],
    "replacements": [
        Scenario(
            "Change `image`",
            groups(web={"image": "debian-13"}),
            {"web-0": REPLACED, "web-2": REPLACED},
            {"web-0.image": holds("debian-13"), "web-2.image": holds("debian-13")},
        ),
        Scenario(
            "Change `image`", {"vars": {"motd": "bye"}}, {"db-0": REPLACED}, {"db-0.userData": holds("bye")}
        ),
        Scenario(
            "Change `sshKeys`", groups(app={"sshKeys": [KEY]}), {"app-0": Per(aws=REPLACED, default=RUNNING)}
        ),
        _replaces("job", {"spot": True}, {"job-0.spot": True}),
        _replaces("cache", {"localSsd": True}),
        _replaces("gate", {"rebuild": 1}),
    ],
    "a mount": [
        Scenario("Add, change or remove a volume's `mount`", _data(mount="/srv/data"), {"db-0": REPLACED})
    ],
    "refused changes of machines": [
        Scenario("Change `size`", groups(cache={"size": "2xlarge"}), refused="would wipe its local SSD"),
        Scenario("Change `size`", groups(job={"size": "xlarge"}), refused="cannot resize a spot", only="aws"),
        Scenario(
            "Change `size`",
            groups(job={"size": Per(gcp="n4-standard-2", azure="Standard_D2as_v6")}),
            refused="cannot become",
            only="gcp azure",
        ),
        Scenario("Change `roles`", groups(app={"roles": None}), refused="old identity", only="aws azure"),
        Scenario(
            "Change `roles`", groups(cache={"roles": _ONE_ROLE}), refused="local SSD forbids", only="gcp"
        ),
        Scenario("Grow a volume", _logs(size="4096gb"), refused="past 4095gb", only="azure"),
        Scenario("Grow a volume", groups(gate={"disk": "40gb"}), refused="native image", only="pulumi_gcp"),
        Scenario(
            "Change or delete `iops`", groups(db={"disk": {"iops": 5000}}), refused="disk's iops", only="gcp"
        ),
        Scenario(
            "Change or delete `iops`", _data(throughput=None), refused="cannot change from", only="azure"
        ),
        Scenario(
            "Change or delete `iops`", groups(gate={"disk": "30gb"}), refused="Write `iops: 3000`", only="aws"
        ),
        Scenario(
            "Change `subnet`",
            groups(web={"replicas": {"web-2": {"zone": 2}}}),
            refused="would leave the public address of web-2",
            only="aws",
        ),
        Scenario(
            "Change `privateIp`", groups(gate={"privateIp": "10.0.0.11"}), refused="gate-0 keeps 10.0.0.10"
        ),
        Scenario(
            "Change `privateIp`", balancers(inner={"privateIp": "10.0.16.50"}), refused="new `privateIp`"
        ),
        Scenario("Shrink a volume", _data(size="150gb"), refused="cannot shrink from 200gb"),
        Scenario("Shrink a volume", _logs(slot=9), refused="another slot"),
    ],
    # These would replace machines, which would make some of the edits above legal.
    "refused changes of what volumes hold": [
        Scenario(
            "Add, change or remove a volume's `mount`", _data(filesystem="xfs"), refused="from ext4 to xfs"
        ),
        Scenario(
            "Add, change or remove `diskKey`",
            groups(app={"diskKey": Per(**DISK_KEY)}),
            refused="cannot take a key",
        ),
    ],
    "refused changes of volumes and addresses": [
        Scenario("Change `privateIp`", _PIN_DB, refused="db-0 keeps the address that it was", only="tofu"),
        Scenario("Give `publicIp`", groups(gate={"publicIp": _OWNED_ADDRESS}), refused="would release"),
        Scenario("Change `privateIp`", balancers(inner={"subnet": "public"}), refused="new `subnet`"),
        Scenario("Remove a volume", groups(db={"volumes": None}), refused="protected volume 'data'"),
        Scenario("Shrink a volume", _logs(type="hdd"), refused="a volume cannot change from"),
        Scenario("Shrink a volume", groups(app={"zone": 2}), refused="cannot move to another zone"),
    ],
    "a route in the place of NAT": [
        Scenario("Swap NAT", _OUT_BY_GATE, refused="cannot take the place of NAT", only="aws"),
    ],
    "a subnet's new name": [
        Scenario(
            "Rename a subnet",
            groups(cache={"subnet": "other"}) | network(subnets={"more": None, "other": _MORE}),
            refused="overlaps 'more'",
        ),
    ],
    "refused removals": [
        Scenario(
            "Give a fixed or owned address",
            groups(gate=None, heir=_HEIR) | network(routes=None),
            refused="10.0.0.10 still belongs to gate-0",
        ),
        Scenario(
            "Change `privateIp`",
            balancers(front={"public": False, "allow": {"internet": None, "job": 443}}),
            refused="new `public`",
        ),
        Scenario(
            "Remove a volume",
            groups(db={"count": 2, "privateIp": None, "replicas": {"db-0": {"enabled": False}}}),
            refused="protected volume 'data'",
        ),
        Scenario("Rename a group", groups(app={"volumes": {"logs": None, "log": "200gb"}}), refused="'logs'"),
    ],
    "more replacements": [
        Scenario("Change `image`", groups(web={"spread": True}), {"web-0": REPLACED, "web-2": REPLACED}),
        Scenario(
            "Change `image`",
            {"secrets": {"token": "second-token"}},
            {"db-0": REPLACED},
            {"db-0.userData": holds("second-token")},
        ),
        _replaces("app", {"sshUser": "dev"}, goes=Per(azure="app-0")),  # The keys' run command goes with it.
        _replaces("gate", {"userData": "#!/bin/sh\necho up\n"}, {"gate-0.userData": holds("echo up")}),
        _replaces("job", {"gpu": "t4", "size": "4cpu-15gb", "spot": None}, {"job-0.spot": False}),
        Scenario("Change `size`", groups(cache={"size": "2xlarge", "rebuild": 1}), {"cache-0": REPLACED}),
    ],
    "moves": [
        Scenario(
            "Change `subnet`",
            groups(cache={"subnet": None}) | network(subnets=None),
            {"cache-0": REPLACED},
            {"cache-0.subnet": "private", "cache-0.privateIp": something, "subnets": {"public", "private"}},
            goes="cache-0|main-more",
        ),
        Scenario(
            "Change `subnet`",
            groups(app={"public": True}),
            {"app-0": REPLACED},
            {"app-0.subnet": "public", "app-0.privateIp": something, "app-0.publicIp": something},
            goes="app-0",
        ),
        Scenario(
            "Change `subnet`",
            groups(web={"replicas": {"web-2": {"zone": 2}}}),
            {"web-2": REPLACED},
            {"web-2.zone": 2, "web-2.privateIp": something, "web-2.publicIp": something},
            goes="web-2|web-(in-public|spread)-3",
            only="gcp azure",
        ),
    ],
    "the first of two steps": [
        Scenario(
            "Change `subnet`",
            groups(cache={"zone": 2}),
            {"cache-0": REPLACED},
            {"cache-0.zone": 2, "cache-0.privateIp": something},
            goes="cache-0",
        ),
        Scenario(
            "Change `subnet`",
            groups(db={"rebuild": 1}),
            {"db-0": REPLACED},
            {"db-0.userData": now_lists("app-0.privateIp")},
        ),
        Scenario(
            "Give a fixed or owned address",
            groups(gate=None) | network(routes=None),
            {"gate-0": DELETED} | _RETAGGED,
            {"routes": set()},
            goes=f"gate|10-200-0-0|{_ROUTE_TABLES}",
        ),
        Scenario(
            "Rename a subnet",
            network(subnets={"other": _MORE}),
            facts={"subnets": {"public", "private", "other"}},
        ),
        Scenario("Remove a volume", groups(app={"protect": False})),
        Scenario("Swap NAT", network(nat="none"), facts={"nat": False}, goes="nat|main-private", only="aws"),
        Scenario(
            "Change `roles`",
            groups(job={"identity": None}),
            {"job-0": RESTARTED},
            {"job-0.identity": nothing},
            only="gcp",
        ),
    ],
    "the second step, and new names": [
        Scenario(
            "Give a fixed or owned address",
            groups(heir=_HEIR),
            {"heir-0": CREATED},
            {"heir-0.privateIp": "10.0.0.10"},
        ),
        Scenario(
            "Swap NAT",
            _OUT_BY_HEIR,
            _RETAGGED,
            {"nat": False, "routes": {("0.0.0.0/0", "10.0.0.10")}},
            goes=Per(gcp="main$", azure="main-(nat|private|other)$"),
        ),
        Scenario(
            "Rename a group",
            groups(job=None, task={}),
            {"job-0": DELETED, "task-0": CREATED},
            {"open": {443, 5432, 8443}},
            goes="job",
        ),
        Scenario(
            "Rename a group",
            groups(app={"volumes": {"logs": None, "log": "20gb"}}),
            {"app-0": Per(aws=DETACHED, default=RUNNING)},
            {"app-0.volumes": {"app-0-log"}, "app-0-logs.id": nothing, "app-0-log.id": something},
            goes="app-0-logs",
        ),
    ],
    "NAT again, and a public machine no more": [
        Scenario(
            "Swap NAT",
            _OUT_BY_NAT,
            _RETAGGED,
            {"nat": True, "routes": set()},
            goes=f"0-0-0-0|{_ROUTE_TABLES}",
            only="gcp azure",
        ),
        Scenario(
            "Change `subnet`",
            groups(app={"public": None}),
            {"app-0": REPLACED},
            {"app-0.subnet": "private", "app-0.privateIp": something, "app-0.publicIp": nothing},
            goes="app-0",
        ),
    ],
    "NAT in the place of a route": [
        Scenario("Swap NAT", _OUT_BY_NAT, refused="NAT cannot take the place", only="aws"),
    ],
    "another name, and a subnet's range": [
        Scenario(
            "Change `cloud`", network(subnets={"other": {"cidr": "10.0.48.0/20"}}), refused="is deployed as"
        ),
        Scenario(
            "Rename the stack", first=lambda stack: stack.rename("prod"), refused="`namePrefix: shop-dev-"
        ),
    ],
    "the deployed names": [
        Scenario("Rename the stack", first=lambda stack: stack.paste("namePrefix")),
    ],
    "new names": [
        Scenario("Give a group, volume", groups(task=None, chore={"renamedFrom": "task"})),
        Scenario(
            "Give a group, volume",
            groups(app={"volumes": {"log": None, "journal": {"size": "20gb", "renamedFrom": "log"}}}),
        ),
    ],
    "the new names alone": [
        Scenario(
            "Give a group, volume",
            groups(chore={"renamedFrom": None}, app={"volumes": {"journal": {"renamedFrom": None}}}),
        ),
    ],
    "a lost volume": [
        Scenario(
            "Run `up` after a refresh",
            first=lambda stack: stack.lose_volume("db-0-data"),
            refused="would come back empty",
            only="pulumi",
        ),
        Scenario(
            "Run `up` after a refresh",
            machines={"db-0": RUNNING},
            facts={"db-0.volumes": {"db-0-data"}, "db-0-data.id": something},
            first=lambda stack: stack.lose_volume("db-0-data"),
            only="tofu",
        ),
    ],
    "a generation with no source": [
        Scenario("Raise a volume's", _data(generation={"db-0": 2}), refused="an empty disk"),
    ],
    "a restore": [
        Scenario(
            "Raise a volume's",
            _data(generation={"db-0": 2}),
            {"db-0": REPLACED},
            {"db-0.volumes": {"db-0-data--2"}, "db-0-data--2.id": something},
            goes="db-0-data$",  # Terraform forgets the old disk, whose facts must stay.
            first=lambda stack: stack.name_a_snapshot(),
        ),
    ],
    "another source": [
        Scenario("Edit `from`", _data(**{"from": {"db-0": _OTHER_SNAPSHOT}}), refused="counts only when"),
    ],
    "no source": [
        Scenario("Edit `from`", _data(**{"from": None})),
    ],
}
