"""The resource plugin: `python -m tests.rig.bridge.plugin PACKAGE BINARY SCHEMA`.

Like the real bridge it accepts no secrets, so the engine sends them bare, and it keeps nothing but the outputs.
"""

import json
import os
import re
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import wraps
from pathlib import Path

import grpc
from google.protobuf.empty_pb2 import Empty
from google.protobuf.json_format import MessageToDict
from google.rpc.status_pb2 import Status
from pulumi.runtime.proto import plugin_pb2, provider_pb2_grpc
from pulumi.runtime.proto import provider_pb2 as wire

from tests.rig.bridge import additions, sdk
from tests.rig.bridge.defaults import with_defaults
from tests.rig.bridge.diff import detailed_diff, forcing_paths
from tests.rig.bridge.planning import equal, proposed, without_ignored
from tests.rig.bridge.reading import imported_inputs, refreshed_inputs
from tests.rig.bridge.schema import Schema
from tests.rig.bridge.terraform import ProviderError, State, launch
from tests.rig.bridge.values import (
    ShapeError,
    format_path,
    to_pulumi,
    to_terraform,
    with_secrets,
    without_secret,
)

_ABSENT = State(None)


def _reports_errors(method):
    """The provider's refusal is a plain error beside the resource. Any other shows where the bridge broke."""

    @wraps(method)
    def serve(self, request, context):
        try:
            return method(self, request, context)
        except (ProviderError, ShapeError) as error:
            message = str(error)
        except Exception:
            message = f"a fault in the bridge: {traceback.format_exc()}"
        return context.abort(grpc.StatusCode.UNKNOWN, message)

    return serve


class Plugin(provider_pb2_grpc.ResourceProviderServicer):
    def __init__(self, package, provider, schema, *, coarse_diffs):
        self._package, self._provider, self._schema = package, provider, schema
        self._coarse_diffs = coarse_diffs
        self._config = {}

    def GetPluginInfo(self, request, context):
        return plugin_pb2.PluginInfo(version=sdk.version(self._package))

    def CheckConfig(self, request, context):
        return wire.CheckResponse(inputs=request.news)

    def DiffConfig(self, request, context):
        return wire.DiffResponse()  # The engine compares the settings, and replaces nothing for them.

    def Cancel(self, request, context):
        return Empty()

    @_reports_errors
    def Configure(self, request, context):
        shape, given = self._schema.config, {}
        for name, value in MessageToDict(request.args).items():
            if setting := shape.child(name):  # The others, such as `version`, are Pulumi's own.
                # Until the plugin is configured, the engine cannot know to send a secret bare.
                value = without_secret(value)
                is_json = isinstance(value, str) and setting.kind != "string"
                given[name] = json.loads(value) if is_json else value
        self._config = additions.provider_config(self._package, given)
        self._provider.configure(to_terraform(self._config, shape))
        return wire.ConfigureResponse(supportsPreview=True)

    @_reports_errors
    def Check(self, request, context):
        kind, olds = self._schema.resource(request.urn), MessageToDict(request.olds)
        inputs = {name: value for name, value in MessageToDict(request.news).items() if value is not None}
        inputs = additions.with_all_tags(inputs, kind.shape, self._config)
        inputs = additions.with_name(inputs, olds, kind, request.urn, request.randomSeed)
        try:
            config = to_terraform(inputs, kind.shape)
            self._provider.validate(kind.name, config)
        except (ProviderError, ShapeError) as error:
            return wire.CheckResponse(inputs=request.news, failures=[wire.CheckFailure(reason=str(error))])
        with suppress(ProviderError):  # If the fault matters, Diff or Create meets it too.
            inputs = with_defaults(inputs, olds, self._defaults(kind, config), kind.shape)
        return wire.CheckResponse(inputs=with_secrets(inputs, kind.shape))

    @_reports_errors
    def Diff(self, request, context):
        kind, inputs = self._schema.resource(request.urn), MessageToDict(request.news)
        prior = _state(kind, request.id, request.olds)
        planned, forcing = self._plan(kind, prior, to_terraform(inputs, kind.shape), request.ignoreChanges)
        if equal(prior.values, planned.values, kind.shape):
            return wire.DiffResponse(changes="DIFF_NONE", hasDetailedDiff=True)
        kinds = detailed_diff(prior.values, planned.values, kind.shape, inputs, forcing)
        detailed = {format_path(path): wire.PropertyDiff(kind=each) for path, each in kinds.items()}
        forced = {path[:1] if self._coarse_diffs else path for path in kinds if "REPLACE" in kinds[path]}
        return wire.DiffResponse(
            changes="DIFF_SOME",
            diffs=sorted({path[0] for path in kinds}),
            replaces=sorted(map(format_path, forced)),
            deleteBeforeReplace=bool(forcing) and additions.deletes_first(inputs, kind),
            detailedDiff=None if self._coarse_diffs else detailed,
            hasDetailedDiff=not self._coarse_diffs,
        )

    @_reports_errors
    def Create(self, request, context):
        kind = self._schema.resource(request.urn)
        config = to_terraform(MessageToDict(request.properties), kind.shape)
        planned, _ = self._provider.plan(kind.name, _ABSENT, config, config)
        if request.preview:
            return wire.CreateResponse(properties=_outputs(kind, planned))
        made = self._apply(kind, _ABSENT, planned, config, context)
        return wire.CreateResponse(id=made.values["id"], properties=_outputs(kind, made))

    @_reports_errors
    def Update(self, request, context):
        kind = self._schema.resource(request.urn)
        prior = _state(kind, request.id, request.olds)
        config = to_terraform(MessageToDict(request.news), kind.shape)
        planned, forcing = self._plan(kind, prior, config, request.ignoreChanges)
        if forcing:
            raise ProviderError([f"{format_path(path)} cannot change in an update" for path in forcing])
        state = planned if request.preview else self._apply(kind, prior, planned, config, context)
        if state.values is None:
            raise ProviderError([f"{request.id} no longer exists"])
        return wire.UpdateResponse(properties=_outputs(kind, state))

    @_reports_errors
    def Read(self, request, context):
        kind, is_refresh = self._schema.resource(request.urn), bool(request.properties.fields)
        if is_refresh:
            prior = _state(kind, request.id, request.properties)
        else:
            prior = self._provider.adopt(kind.name, request.id)
        found = self._provider.read(kind.name, prior) if prior.values else _ABSENT
        if found.values is None:
            return wire.ReadResponse()
        values = to_pulumi(found.values, kind.shape)
        if is_refresh:
            inputs = refreshed_inputs(MessageToDict(request.inputs), values, kind.shape)
        else:
            inputs = imported_inputs(values, kind.shape)
        inputs = with_secrets(inputs, kind.shape)
        return wire.ReadResponse(id=found.values["id"], inputs=inputs, properties=_outputs(kind, found))

    @_reports_errors
    def Delete(self, request, context):
        kind = self._schema.resource(request.urn)
        prior = _state(kind, request.id, request.properties)
        self._provider.apply(kind.name, prior, State(None, prior.private), None)
        return Empty()

    @_reports_errors
    def Invoke(self, request, context):
        kind = self._schema.function(request.tok)
        found = self._provider.look_up(kind.name, to_terraform(MessageToDict(request.args), kind.shape))
        return wire.InvokeResponse(**{"return": to_pulumi(found, kind.shape)})

    def _defaults(self, kind, config):
        """The plan to create the resource, less the defaults that conflict with the configuration."""
        values = self._provider.plan(kind.name, _ABSENT, config, config)[0].values
        fields = kind.shape.fields
        unset = {name for name in fields if fields[name].can_have_default and config[name] is None}
        try:
            self._provider.validate(kind.name, config | {name: values[name] for name in unset})
        except ProviderError as error:
            for pair in re.findall(r'"([\w.]+)": conflicts with (\w+)', str(error)):
                values |= dict.fromkeys(unset.intersection(pair))
        return to_pulumi(values, kind.shape)

    def _plan(self, kind, prior, config, ignored):
        """Returns the state after an update, and the paths of the changes that an update cannot make."""
        proposal = proposed(prior.values, config, kind.shape)
        planned, candidates = self._provider.plan(kind.name, prior, proposal, config)
        values = without_ignored(prior.values, planned.values, kind.shape, set(ignored))
        return State(values, planned.private), forcing_paths(prior.values, values, kind.shape, candidates)

    def _apply(self, kind, prior, planned, config, context):
        """If the provider fails half-way, this has the engine record the resource as it was left."""
        try:
            return self._provider.apply(kind.name, prior, planned, config)
        except ProviderError as error:
            if resource_id := (error.left.values or {}).get("id"):
                left = _outputs(kind, error.left)
                failure = wire.ErrorResourceInitFailed(id=resource_id, properties=left, reasons=error.reasons)
                status = Status(code=grpc.StatusCode.UNKNOWN.value[0], message=str(error))
                status.details.add().Pack(failure)
                context.set_trailing_metadata([("grpc-status-details-bin", status.SerializeToString())])
            raise


def _state(kind, resource_id, outputs):
    """Drops what the type lacks, as the bridge does (`recoverCtyValueOfObjectType`): an alias may change a type."""
    values = MessageToDict(outputs)
    known = {name: value for name, value in values.items() if kind.shape.child(name)}
    return State(to_terraform({"id": resource_id} | known, kind.shape), values.get("__meta", "").encode())


def _outputs(kind, state):
    private = {"__meta": state.private.decode()} if state.private else {}
    return with_secrets(to_pulumi(state.values, kind.shape), kind.shape) | private


def serve(package, binary, schema_file):
    with launch(binary) as provider:
        coarse_diffs = bool(os.environ.get("BRIDGE_COARSE_DIFFS"))
        plugin = Plugin(package, provider, Schema(Path(schema_file)), coarse_diffs=coarse_diffs)
        server = grpc.server(ThreadPoolExecutor(64))  # Providers spend their time asleep.
        provider_pb2_grpc.add_ResourceProviderServicer_to_server(plugin, server)
        port = server.add_insecure_port("127.0.0.1:0")
        server.start()
        print(port, flush=True)
        sys.stdin.read()  # The engine holds it open.


if __name__ == "__main__":
    serve(*sys.argv[1:4])
