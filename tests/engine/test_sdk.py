"""What is read from an SDK's source is what its real classes do."""

import inspect
from dataclasses import replace
from functools import reduce
from importlib import import_module
from unittest.mock import patch

import pulumi
import pytest
from pulumi import _types

from tests.support import deploy, on_each_cloud, run_on
from triptych import Deployment, TriptychError
from triptych.core.driver import all_drivers, driver_of, get_driver
from triptych.core.expressions import Fact
from triptych.core.graph import Args
from triptych.core.sdk_types import ArgsClass, ListOf, MapOf, find_args, find_outputs, find_sdk, sdk_module
from triptych.core.wire import fold, token
from triptych.engine import group_assembly, sdk
from triptych.engine.builders import BareBuilder
from triptych.testing import run
from triptych.testing.monitor import Monitor

DECLARED = [str(each.sdk_class) for driver in all_drivers() for each in driver.types]
RESOURCES = [symbol for symbol in DECLARED if ".get_" not in symbol]
LOOKUPS = [symbol for symbol in DECLARED if ".get_" in symbol]


def real(symbol):
    return reduce(getattr, symbol.split(".")[1:], import_module(sdk_module(driver_of(symbol).plugin)))


def real_class(parsed):
    root = next(folder for folder in parsed.file.parents if folder.name.startswith("pulumi_"))
    module = ".".join(parsed.file.relative_to(root.parent).with_suffix("").parts)
    return getattr(import_module(module), parsed.name)


def classes_within(shape, found):
    if isinstance(shape, ListOf | MapOf):
        classes_within(shape.item, found)
    elif isinstance(shape, ArgsClass) and shape not in found:
        found.add(shape)
        for field in shape.fields.values():
            classes_within(field.shape, found)
    return found


def sent_by_class(symbol):
    """Returns the token and the options that a resource's real class passes to Pulumi."""
    parameters = inspect.signature(real(symbol)._internal_init).parameters
    arguments = {name: "x" for name in list(parameters)[3:] if name != "__props__"}
    with patch.object(pulumi.CustomResource, "__init__", return_value=None) as init:
        run(lambda: real(symbol)("name", **arguments))
    sent_token, _, _, options = init.call_args.args
    return sent_token, options


@pytest.mark.parametrize("symbol", DECLARED)
@pytest.mark.slow
def test_each_name_at_any_depth_is_the_real_classes(symbol):
    real(symbol)  # An SDK loads its modules lazily, and breaks if a file of one is imported first.
    folder = find_sdk(driver_of(symbol).plugin)
    outputs = classes_within(find_outputs(folder, token(symbol)), set())
    inputs = classes_within(find_args(folder, token(symbol)), set())
    assert outputs and (inputs or symbol in LOOKUPS)
    for parsed in outputs | inputs:
        names = {python: wire for python, wire, _ in _types._py_properties(real_class(parsed))}
        assert {python: field.wire_name for python, field in parsed.fields.items()} == names
        # Those who read no SDK rely on this.
        assert list(map(fold, names)) == list(map(fold, names.values()))
    for parsed in inputs:
        parameters = inspect.signature(real_class(parsed)).parameters
        required = {name: "x" for name, each in parameters.items() if each.default is each.empty}
        assert {name for name, field in parsed.fields.items() if field.required} == required.keys()
        defaults = {name: field.default for name, field in parsed.fields.items() if field.default is not None}
        made = vars(real_class(parsed)(**required))
        assert defaults == {name: value for name, value in made.items() if name not in required}


@pytest.mark.parametrize("symbol", RESOURCES)
def test_the_token_and_options_are_the_real_classes(symbol):
    sent_token, options = sent_by_class(symbol)
    aliases = [each.type_ for each in options.aliases or () if "/v2" not in each.type_]
    assert token(symbol) == sent_token
    assert sdk.class_options(symbol) == (options.additional_secret_outputs or [], aliases)
    assert sdk.plugin_version(driver_of(symbol).name) == options.version


@pytest.mark.parametrize("symbol", LOOKUPS)
def test_a_lookup_is_sent_as_the_real_function_sends_it(symbol):
    arguments = {name: name for name in inspect.signature(real(symbol)).parameters if name != "opts"}
    with (
        patch.object(pulumi.runtime, "invoke", side_effect=InterruptedError) as invoke,
        pytest.raises(InterruptedError),
    ):
        real(symbol)(**arguments)
    assert invoke.call_args.args == (token(symbol), BareBuilder().args(Args(symbol, arguments), arguments))


@pytest.mark.parametrize(
    ("symbol", "written", "sent"),
    [
        (
            "azure.compute.VirtualMachine",
            "storage_profile.os_disk.disk_size_gb",
            "storageProfile.osDisk.diskSizeGB",
        ),
        ("azure.compute.Disk", "diskIOPSReadWrite", "diskIOPSReadWrite"),
        ("aws.ec2.Instance", "root_block_device.tags_all.cost_centre", "rootBlockDevice.tagsAll.cost_centre"),
        ("aws.ec2.Instance", 'tags.["a.b_c"]', 'tags.["a.b_c"]'),
        ("aws.ec2.Instance", '["tagsAll"]', '["tagsAll"]'),
        ("gcp.compute.Disk", "effective_labels.my_key", "effectiveLabels.my_key"),
    ],
)
def test_a_path_is_translated_up_to_a_maps_key(symbol, written, sent):
    assert sdk.property_path(symbol, written) == sent


def test_a_name_that_the_sdk_lacks_is_refused():
    with pytest.raises(TriptychError, match=r"lacks the input cidr of aws\.ec2\.VpcArgs"):
        BareBuilder().args(Args("aws.ec2.VpcArgs", {}), {"cidr": "10.0.0.0/8"})
    with pytest.raises(TriptychError, match=r"lacks the property root_block_device\.size"):
        sdk.property_path("aws.ec2.Instance", "root_block_device.size")
    with pytest.raises(TriptychError, match=r"lacks the output network_interfaces\.0\.ip of"):
        sdk.output_path("gcp.compute.Instance", ("network_interfaces", 0, "ip"))
    with pytest.raises(TriptychError, match=r"lacks aws\.ec2\.Nothing"):
        sdk.class_options("aws.ec2.Nothing")


@on_each_cloud
@pytest.mark.parametrize("in_python", [False, True])
def test_an_output_that_a_type_lacks_never_reaches_user_data(cloud, in_python, monkeypatch):
    planned = group_assembly.group_nodes

    def with_a_wrong_output(network, group):
        for node in planned(network, group):
            wrong = {
                fact: node.key.ref("no_such") for fact in node.outputs if fact == Fact("machine", "db-0")
            }
            yield replace(node, outputs={**node.outputs, **wrong})

    monkeypatch.setattr(group_assembly, "group_nodes", with_a_wrong_output)
    with pytest.raises(TriptychError, match="lacks the output no_such"):
        if in_python:
            run_on(cloud, lambda: Deployment("blue", {"instances": {"db": {}}}))
        else:
            deploy(cloud, instances={"db": {}})


def test_bare_resources_carry_their_classes_aliases_and_secret_outputs(monkeypatch):
    requests, register = {}, Monitor.RegisterResource

    def note(monitor, request):
        requests[request.type] = request
        return register(monitor, request)

    monkeypatch.setattr(Monitor, "RegisterResource", note)
    deploy("gcp", instances={"app": {"roles": "roles/viewer"}})
    machine = requests[get_driver("gcp").types.with_role("machine").token]
    assert "effectiveLabels" in machine.additionalSecretOutputs
    account = requests["gcp:serviceaccount/account:Account"]
    assert "gcp:serviceAccount/account:Account" in f"{account.aliases}{account.aliasURNs}"


def test_the_explicit_provider_keeps_credentials_secret_that_the_config_has_in_plain_text():
    result = deploy("aws", instances={"app": {}}, **{"aws:secretKey": "dummy", "aws:profile": "dev"})
    provider = result.one("pulumi:providers:aws", "main")
    assert provider.inputs == {"region": "eu-central-1", "secretKey": "dummy", "profile": "dev"}
    assert provider.secret_inputs == ["secretKey"]
