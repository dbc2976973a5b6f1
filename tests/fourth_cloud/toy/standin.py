"""What answers for the toy cloud's provider under mocks. It checks inputs against the SDK, and hands out addresses."""

from typing import ClassVar

from triptych.sandbox.provider.standin import Standin, TypeRules


def _address(request):
    wanted = request.inputs.get("ip")
    if "subnet" in request.inputs:
        subnet = request.refer(request.inputs["subnet"])
        request.computed["ip"] = request.private_address(wanted, subnet.id, subnet.inputs.get("cidr"))
    else:
        request.computed["ip"] = request.public_address(wanted)


def _volume(request):
    request.computed["device"] = f"/dev/disk/by-id/{request.id}"


class ToyStandin(Standin):
    RULES: ClassVar = {
        "compute.Network": TypeRules(),
        "compute.Subnet": TypeRules(),
        "compute.Firewall": TypeRules(),
        "compute.Address": TypeRules(apply=_address),
        "compute.Machine": TypeRules(),
        "compute.Volume": TypeRules(apply=_volume),
    }


STANDIN = ToyStandin
