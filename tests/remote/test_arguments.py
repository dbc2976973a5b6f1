"""What the engine sends for a remote component, in the forms that the SDKs under test never choose."""

import pulumi

from triptych import testing
from triptych.core import compat
from triptych.core.markers import UNKNOWN
from triptych.core.wire import SECRET, SIGNATURE
from triptych.remote.arguments import read_options, read_value


def test_a_secret_or_unknown_value_leaves_its_neighbours_plain():
    request = compat.provider_pb2.ConstructRequest()
    group = {"count": 2, "zone": None, "userData": UNKNOWN, "sshKeys": [{SIGNATURE: SECRET, "value": "key"}]}
    request.inputs.update({"instances": {"web": group}})

    def program():
        web = read_value(request.inputs)["instances"]["web"]
        assert list(web) == ["count", "sshKeys", "userData"] and repr(web["count"]) == "2"
        pulumi.export("seen", [web["sshKeys"][0].is_secret(), web["userData"].is_known()])

    assert testing.run(program).outputs["seen"] == [True, False]


def test_an_option_that_is_unset_is_left_to_the_parent():
    def program():
        parent = "urn:pulumi:dev::shop::test:index:Team::team"
        unset = read_options(compat.provider_pb2.ConstructRequest(parent=parent))
        given = read_options(compat.provider_pb2.ConstructRequest(protect=False, retainOnDelete=True))
        assert (unset.protect, unset.retain_on_delete) == (None, None)
        assert (given.protect, given.retain_on_delete) == (False, True)
        pulumi.export("parent", unset.parent.urn)

    assert testing.run(program).outputs["parent"].endswith("::team")
