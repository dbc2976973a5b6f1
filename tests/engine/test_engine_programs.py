"""Python programs on the real engine, for what mocks cannot show."""

import pytest

from tests.support import MACHINE, write_stack
from triptych import TriptychError
from triptych.automation import Stack

pytestmark = pytest.mark.engine

PROGRAM = """
import pulumi
from triptych import Instance, Network

def terminate_later(args):
    if args.type_ == "aws:ec2/instance:Instance":
        return pulumi.ResourceTransformResult(args.props | {"disableApiStop": True}, args.opts)

net = Network("app")
db = Instance("db", network=net, opts=pulumi.ResourceOptions(transforms=[terminate_later]))
peer = db.machines[0].private_ip.apply(lambda ip: f"#!/bin/sh\\necho {ip} %s")
Instance("web", network=net, user_data=peer, allow={db: 80})
"""


def test_transforms_late_user_data_and_the_guard_on_a_live_stack(new_project):
    program, stack = new_project / "stacks/__main__.py", Stack("aws", sandbox=True, policies=False)
    write_stack(new_project, "aws", cloud="aws", region="frankfurt", mine={"any": "thing"})
    program.write_text(PROGRAM % "one")
    stack.up()
    transformed = [each.name for each in stack.resources() if each.inputs.get("disableApiStop")]
    assert transformed == ["db-0"]
    assert stack.preview().changes == []

    program.write_text(PROGRAM % "two")
    assert [(c.op, c.type, c.name) for c in stack.preview().changes] == [("replace", MACHINE["aws"], "web-0")]

    write_stack(new_project, "aws", cloud="gcp", region="frankfurt")
    with pytest.raises(TriptychError, match="would delete everything"):
        stack.preview()


@pytest.mark.thorough
def test_a_stack_file_can_become_a_program_with_nothing_changed(new_project):
    stack = Stack("azure", sandbox=True, policies=False)
    write_stack(
        new_project,
        "azure",
        cloud="azure",
        region="frankfurt",
        instances={"db": {"volumes": {"data": "20gb"}}},
    )
    stack.up()
    (new_project / "stacks/__main__.py").write_text(
        'from triptych import *\nInstance("db", network=Network("main"), volumes={"data": "20gb"})\n'
    )
    assert stack.preview().changes == []
