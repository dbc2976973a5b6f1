"""Makes random edits to a description, and says from the manual alone what each one may cost."""

import re
from copy import deepcopy

from tests.support import KEY

ROLES = {
    "aws": [
        "arn:aws:iam::aws:policy/AmazonEC2ReadOnlyAccess",
        "arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess",
    ],
    "gcp": ["roles/compute.viewer", "roles/storage.objectViewer"],
    "azure": ["Reader", "Storage Blob Data Reader"],
}
START = {
    "addresses": {"office": "203.0.113.0/24"},
    "network": {"routes": {}, "subnets": {}},
    "instances": {
        "web": {"count": 2, "public": True, "allow": {"internet": [443]}},
        "db": {"count": 2, "volumes": {"data": "50gb"}, "userData": {"template": "peers.sh"}},
        "hop": {"forwarding": True},
    },
    "loadBalancers": {
        "front": {"to": "web", "public": True, "allow": {"internet": [443]}, "health": "tcp:443"}
    },
}
_FIREWALLS = ("Firewall", "SecurityGroup", "NetworkSecurityGroup")
_GRANTS = "Role RolePolicyAttachment InstanceProfile Account IAMMember UserAssignedIdentity RoleAssignment"
_KEY_COMMAND = "VirtualMachineRunCommandByVirtualMachine"
_LINKS = ("VolumeAttachment", "TargetGroupAttachment", "InstanceGroupMembership")


def machines_of(name, group):
    replicas = group.get("replicas", {})
    numbered = (f"{name}-{index}" for index in range(group.get("count", 1)))
    return {machine for machine in numbered if replicas.get(machine, {}).get("enabled", True)}


def _builds(config):
    """What each machine is built from. The manual: a change of any of these replaces it."""
    keys = ["sshKeys"] if config["cloud"] == "aws" else []
    return {
        machine: (
            *(group.get(field) for field in ("image", "userData", "rebuild", *keys)),
            group.get("replicas", {}).get(machine, {}).get("rebuild"),
        )
        for name, group in config["instances"].items()
        for machine in machines_of(name, group)
    }


def _volumes(config):
    return {
        (machine, volume): int(size.removesuffix("gb"))
        for name, group in config["instances"].items()
        for machine in machines_of(name, group)
        for volume, size in group.get("volumes", {}).items()
    }


def _mentions(name, thing):
    return re.search(rf"(^|-){re.escape(thing)}(-|$)", name)


class Editor:
    def __init__(self, config, random):
        self._config, self._before, self._random = config, deepcopy(config), random
        self._groups, self._balancers = config["instances"], config["loadBalancers"]
        self._named = []
        self.log = []

    def edit(self, count):
        edits = [getattr(self, name) for name in sorted(vars(Editor)) if name.startswith("_edit_")]
        for edit in self._random.sample(edits, count):
            name = self._random.choice(sorted(self._groups))
            edit(name, self._groups[name])
            self.log.append(f"{edit.__name__.removeprefix('_edit_')} ({name})")
        self._drop_what_dangles()
        for machine, fate in self.machine_fates().items():
            if fate == "delete":  # on GCP, a balanced group has one of these for each zone that it is in
                self._name(machine.rpartition("-")[0], "InstanceGroup")

    @property
    def loses_data(self):
        now = _volumes(self._config)
        return any(now.get(volume, 0) < size for volume, size in _volumes(self._before).items())

    def machine_fates(self):
        old, new = _builds(self._before), _builds(self._config)
        changed = {name for name in old | new if old.get(name) != new.get(name)}
        return {
            name: "create" if name not in old else "replace" if name in new else "delete" for name in changed
        }

    def names(self, step):
        """Whether the edits name this replaced or deleted resource."""
        kind, fates = step.type.rpartition(":")[2], self.machine_fates()
        for machine in (name for name in fates if _mentions(step.name, name)):
            if fates[machine] == "delete" or kind in ("Instance", "VirtualMachine", _KEY_COMMAND, *_LINKS):
                return True
        return any(
            _mentions(step.name, thing) and (not kinds or kind in kinds) for thing, kinds in self._named
        )

    def backends(self):
        return {
            port if isinstance(port, str) else f"tcp/{port}": machines_of(
                each["to"], self._groups[each["to"]]
            )
            for each in self._balancers.values()
            for ports in each["allow"].values()
            for port in ports
        }

    def routes(self):
        return {(route["to"], route["via"]) for route in self._config["network"]["routes"].values()}

    def _name(self, thing, *kinds):
        self._named.append((thing, kinds))

    def _toggle(self, entries, name, value):
        """Adds an entry, or removes it and so names it."""
        if entries.pop(name, None) is None:
            entries[name] = value
        else:
            self._name(name)

    def _toggle_route(self, name, route):
        """A route's resources are named after its range. Azure's tables go with the last of them."""
        self._toggle(self._config["network"]["routes"], name, route)
        if self._config["cloud"] == "azure":
            self._name("main", "RouteTable")

    def _replica(self, name, group):
        machine = f"{name}-{self._random.randrange(group.get('count', 1))}"
        return group.setdefault("replicas", {}).setdefault(machine, {})

    def _drop_what_dangles(self):
        for name, group in self._groups.items():
            if not machines_of(name, group):
                del group["replicas"]
        routes = self._config["network"]["routes"]
        for name in [name for name, route in routes.items() if route["via"] not in _builds(self._config)]:
            self._toggle_route(name, None)

    def _edit_count(self, name, group):
        group["count"] = self._random.randint(1, 4)
        kept = [f"{name}-{index}" for index in range(group["count"])]
        group["replicas"] = {each: value for each, value in group.get("replicas", {}).items() if each in kept}

    def _edit_size(self, name, group):
        group["size"] = self._random.choice(["small", "medium", "large"])

    def _edit_image(self, name, group):
        group["image"] = "ubuntu-22.04" if group.pop("image", None) != "ubuntu-22.04" else "ubuntu-26.04"

    def _edit_keys(self, name, group):
        if group.pop("sshKeys", None) is None:
            group["sshKeys"] = [KEY]

    def _edit_rebuild(self, name, group):
        group["rebuild"] = group.get("rebuild", 0) + 1

    def _edit_rule(self, name, group):
        source = self._random.choice(["office", "network", "web", "db", "self"])
        if group.setdefault("allow", {}).pop(source, None) is None:
            group["allow"][source] = self._random.sample([22, 5432, "udp/8472", "icmp"], 2)
        self._name(name, "Firewall")

    def _edit_tags(self, name, group):
        self._random.choice([group, self._config])["tags"] = {"round": f"r{self._random.randrange(99)}"}

    def _edit_roles(self, name, group):
        group["roles"] = self._random.sample(ROLES[self._config["cloud"]], self._random.randint(0, 2))
        self._name(name, *_GRANTS.split())

    def _edit_volume(self, name, group):
        volumes, volume = group.setdefault("volumes", {}), self._random.choice(["data", "logs"])
        size = int(volumes.get(volume, "40gb").removesuffix("gb"))
        volumes[volume] = f"{size + self._random.choice([10, 10, 10, -1])}gb"

    def _edit_replica_enabled(self, name, group):
        replica = self._replica(name, group)
        replica["enabled"] = not replica.get("enabled", True)

    def _edit_replica_size(self, name, group):
        self._replica(name, group)["size"] = self._random.choice(["medium", "large"])

    def _edit_replica_rebuild(self, name, group):
        replica = self._replica(name, group)
        replica["rebuild"] = replica.get("rebuild", 0) + 1

    def _edit_spare_group(self, name, group):
        self._toggle(self._groups, "spare", {"allow": {"web": 22}})

    def _edit_subnet(self, name, group):
        access = self._random.choice(["public", "private", "isolated"])
        self._toggle(self._config["network"]["subnets"], "extra", {"cidr": "10.0.32.0/20", "access": access})
        self._name("isolated", "RouteTable")

    def _edit_route(self, name, group):
        third, index = self._random.randrange(2), self._random.randrange(self._groups["hop"].get("count", 1))
        self._toggle_route(f"to-10-200-{third}", {"to": f"10.200.{third}.0/24", "via": f"hop-{index}"})

    def _edit_port(self, name, group):
        ports, port = self._balancers["front"]["allow"]["internet"], self._random.choice([80, "udp/51820"])
        if port in ports:
            ports.remove(port)
            self._name(str(port).rpartition("/")[2])
            self._name("udp", "RegionBackendService")
        else:
            ports.append(port)

    def _edit_internal_balancer(self, name, group):
        self._toggle(self._balancers, "inside", {"to": "db", "allow": {"web": [5432]}})
        self._name("db", "InstanceGroup", "InstanceGroupMembership", *_FIREWALLS)
