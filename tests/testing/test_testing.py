"""The mocks, as users call them."""

import asyncio
import subprocess
import sys

import pulumi
import pulumi_aws as aws
import pytest

from triptych import TriptychError
from triptych.testing import run

VPC, SUBNET = "aws:ec2/vpc:Vpc", "aws:ec2/subnet:Subnet"


def network():
    vpc = aws.ec2.Vpc("main", cidr_block="10.0.0.0/16")
    pulumi.export("vpc", {"id": vpc.id, "cidr": vpc.cidr_block})
    return vpc


def test_a_result_holds_what_the_engine_would_get(triptych_mocks):
    def program():
        box = pulumi.ComponentResource("my:index:Box", "box", opts=pulumi.ResourceOptions(protect=True))
        options = pulumi.ResourceOptions(
            parent=box, ignore_changes=["cidr_block"], replace_on_changes=["tags"], delete_before_replace=True
        )
        aws.ec2.Subnet("a", vpc_id=network().id, cidr_block="10.0.1.0/24", opts=options)
        box.register_outputs({"size": 1})

    result = triptych_mocks.run(program)
    subnet, box, vpc = result.resources
    assert result.of_type(SUBNET) == [subnet]
    assert subnet.inputs == {"vpcId": vpc.id, "cidrBlock": "10.0.1.0/24"}
    assert (subnet.parent, subnet.dependencies, vpc.parent) == (box.urn, [vpc.urn], None)
    assert (subnet.protect, subnet.delete_before_replace, vpc.protect) == (True, True, False)
    assert (subnet.ignore_changes, subnet.replace_on_changes) == (["cidrBlock"], ["tags"])
    assert (box.id, box.outputs) == (None, {"size": 1})
    assert result.outputs == {"vpc": {"id": vpc.id, "cidr": "10.0.0.0/16"}}
    with pytest.raises(LookupError, match="Did you mean 'main'"):
        result.one(VPC, "mian")


def test_config_is_namespaced_and_encoded_as_pulumi_does(triptych_mocks):
    def program():
        config = pulumi.Config()
        pulumi.export("seen", [config.name, config.get("on"), config.get_object("map"), config.get("shared")])
        aws.ec2.Vpc("main", tags={"key": config.require_secret("key")})

    triptych_mocks.config["shared"] = "yes"
    config = {"on": True, "map": {"a": [1]}, "aws:region": "eu-west-2"}
    result = triptych_mocks.run(program, config=config, secrets={"key": "hush"}, project="shop")
    vpc = result.one(VPC, "main")
    assert result.outputs == {"seen": ["shop", "true", {"a": [1]}, "yes"]}
    assert (vpc.outputs["region"], vpc.inputs["tags"], vpc.secret_inputs) == (
        "eu-west-2",
        {"key": "hush"},
        ["tags"],
    )


def test_an_explicit_provider_has_its_own_config():
    def program():
        tokyo = aws.Provider("tokyo", region="ap-northeast-1")
        aws.ec2.Vpc("main", opts=pulumi.ResourceOptions(provider=tokyo))

    result = run(program, config={"aws:region": "eu-west-2"})
    assert result.one(VPC, "main").outputs["region"] == "ap-northeast-1"
    assert result.one(VPC, "main").provider == result.one("pulumi:providers:aws", "tokyo").urn


def test_nothing_outlives_a_run_even_a_failed_one():
    def failing():
        network().id.apply(lambda _: 1 / 0)

    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    first = run(network, config={"left": "over"}, project="first")
    with pytest.raises(ZeroDivisionError):
        run(failing)
    assert run(lambda: pulumi.export("left", pulumi.Config("first").get("left", "gone"))).outputs == {
        "left": "gone"
    }
    assert run(network, project="first") == first
    assert (pulumi.get_project(), asyncio.get_event_loop()) == ("project", loop)
    asyncio.set_event_loop(None)
    loop.close()


FIRST_USE_FROM_THREADS = """
from concurrent.futures import ThreadPoolExecutor
import triptych
from triptych.testing import run

def ranges(number):
    program = lambda: triptych.Network("net", cloud="aws", region="tokyo", cidr=f"10.{number}.0.0/16")
    return run(program).of_type("aws:ec2/vpc:Vpc")[0].inputs["cidrBlock"]

print(*ThreadPoolExecutor(4).map(ranges, range(4)))
"""


@pytest.mark.slow
def test_the_first_runs_may_come_from_several_threads():
    done = subprocess.run([sys.executable, "-c", FIRST_USE_FROM_THREADS], capture_output=True, text=True)
    assert done.stdout.split() == [f"10.{number}.0.0/16" for number in range(4)], done.stderr


def test_a_run_may_start_inside_an_event_loop():
    async def caller():
        with pytest.raises(ZeroDivisionError):
            run(lambda: 1 / 0)
        result = run(network)
        await asyncio.sleep(0)
        return result

    assert asyncio.run(caller()) == run(network)


def test_a_program_may_start_a_run_of_its_own():
    def outer():
        pulumi.export("inner", run(network, project="inner").outputs["vpc"]["cidr"])
        pulumi.export("project", pulumi.get_project())

    result = run(outer, project="outer")
    assert (result.outputs, result.resources) == ({"inner": "10.0.0.0/16", "project": "outer"}, [])


def test_the_programs_own_exception_comes_through():
    with pytest.raises(pulumi.ConfigMissingError):
        run(lambda: pulumi.Config().require("absent"))


def test_a_preview_knows_inputs_and_no_ids():
    assert run(network, preview=True).outputs == {"vpc": {"id": "[unknown]", "cidr": "10.0.0.0/16"}}


def test_the_engines_built_ins_answer():
    def by_urn(urn):
        return pulumi.CustomResource(
            VPC, "again", {"cidrBlock": None}, pulumi.ResourceOptions(urn=urn)
        ).cidrBlock

    def program():
        pulumi.export("cidr", aws.ec2.Vpc("main", cidr_block="10.0.0.0/16").urn.apply(by_urn))
        pulumi.export("other", pulumi.StackReference("org/other/prod").outputs)

    assert run(program).outputs == {"cidr": "10.0.0.0/16", "other": {}}


def test_a_test_may_give_a_functions_result():
    def program():
        pulumi.export("zones", aws.get_availability_zones_output().names)

    token = "aws:index/getAvailabilityZones:getAvailabilityZones"
    assert run(program, functions={token: {"names": ["a", "b"]}}).outputs == {"zones": ["a", "b"]}
    assert run(program).outputs["zones"][:2] == ["us-east-1a", "us-east-1b"]


def test_two_resources_cannot_share_a_name():
    with pytest.raises(TriptychError, match="two resources are both the aws:ec2/vpc:Vpc 'main'"):
        run(lambda: (network(), network()))


def test_the_pytest_plugin_does_not_import_pulumi():
    code = "import sys, triptych.testing.plugin; sys.exit('pulumi' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
