"""Serves the stand-in provider to the engine, as a resource plugin."""

import gc
import signal
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

import grpc  # type: ignore[import-untyped]
from google.protobuf.empty_pb2 import Empty
from pulumi.runtime.proto import plugin_pb2, provider_pb2_grpc
from pulumi.runtime.proto import provider_pb2 as wire

from triptych.sandbox.provider.cloud import Cloud, CloudError
from triptych.sandbox.provider.core import DIALECTS, Provider
from triptych.sandbox.provider.diff import Difference, Ignored
from triptych.sandbox.provider.mishaps import Mishap
from triptych.sandbox.provider.values import from_struct, reveal, spell, to_struct


def _refusing(method: Callable[..., Any]) -> Callable[..., Any]:
    """Turns the cloud's refusal into the error that the engine shows beside the resource."""

    def serve(self: object, request: object, context: Any) -> Any:
        try:
            return method(self, request)
        except CloudError as error:
            context.abort(grpc.StatusCode.UNKNOWN, f"sandbox: {error}")

    return serve


class Plugin(provider_pb2_grpc.ResourceProviderServicer):
    def __init__(self, package: str, version: str, sdk: Path, cloud: Cloud) -> None:
        self.engine_gone = Event()
        self._cloud = cloud
        self._package, self._version = package, version
        self._configured = partial(Provider, package, sdk=sdk, cloud=cloud)
        self._provider = self._configured({})

    def GetPluginInfo(self, request: Empty, context: object) -> plugin_pb2.PluginInfo:
        return plugin_pb2.PluginInfo(version=self._version)

    def CheckConfig(self, request: wire.CheckRequest, context: object) -> wire.CheckResponse:
        return wire.CheckResponse(inputs=request.news)

    def DiffConfig(self, request: wire.DiffRequest, context: object) -> wire.DiffResponse:
        return wire.DiffResponse()

    def Configure(self, request: wire.ConfigureRequest, context: object) -> wire.ConfigureResponse:
        self._provider = self._configured(reveal(from_struct(request.args)))
        if self._package not in DIALECTS:
            # The engine shows this among the run's diagnostics.
            notice = f"sandbox: the provider '{self._package}' does not run here, and its outputs are made up"
            print(notice, file=sys.stderr, flush=True)
        return wire.ConfigureResponse(acceptSecrets=True, supportsPreview=True)

    def Cancel(self, request: Empty, context: object) -> Empty:
        return Empty()

    @_refusing
    def Check(self, request: wire.CheckRequest) -> wire.CheckResponse:
        olds, news = from_struct(request.olds), from_struct(request.news)
        inputs, faults = self._provider.check(request.urn, olds, news, request.randomSeed)
        failures = [wire.CheckFailure(reason=f"{spell(path)}: {fault}") for path, fault in faults]
        return wire.CheckResponse(inputs=to_struct(self._provider.stored(inputs)), failures=failures)

    @_refusing
    def Diff(self, request: wire.DiffRequest) -> wire.DiffResponse:
        olds, outputs, news = map(from_struct, (request.old_inputs, request.olds, request.news))
        # An import is read just as a `get` is, and only then compared.
        if not olds and self._provider.is_outside(request.urn, request.id):
            raise CloudError(f"{request.id} was not made in the sandbox, so it cannot be imported here")
        changes = self._provider.diff(request.urn, olds, outputs, news, Ignored(request.ignoreChanges))
        replaces = sorted({str(change.path[0]) for change, replaces in changes if replaces})
        return wire.DiffResponse(
            changes=wire.DiffResponse.DIFF_SOME if changes else wire.DiffResponse.DIFF_NONE,
            diffs=sorted({str(change.path[0]) for change, _ in changes}),
            replaces=replaces,
            deleteBeforeReplace=bool(replaces) and self._provider.has_fixed_name(request.urn, news),
            detailedDiff={
                spell(change.path): _property_diff(change, replaces) for change, replaces in changes
            },
            hasDetailedDiff=True,
        )

    @_refusing
    def Create(self, request: wire.CreateRequest) -> wire.CreateResponse:
        inputs = from_struct(request.properties)
        if request.preview:
            return wire.CreateResponse(properties=to_struct(self._provider.preview(request.urn, inputs)))
        if mishap := Mishap.of(self._cloud, request.urn):
            mishap.before_create()
        resource_id, outputs = self._provider.create(request.urn, inputs)
        if mishap:
            mishap.after_create(self.engine_gone)
        return wire.CreateResponse(id=resource_id, properties=to_struct(outputs))

    @_refusing
    def Update(self, request: wire.UpdateRequest) -> wire.UpdateResponse:
        news, ignored = from_struct(request.news), Ignored(request.ignoreChanges)
        if request.preview:
            outputs = self._provider.preview(request.urn, news, request.id)
        else:
            outputs = self._provider.update(request.urn, request.id, from_struct(request.olds), news, ignored)
        return wire.UpdateResponse(properties=to_struct(outputs))

    @_refusing
    def Read(self, request: wire.ReadRequest) -> wire.ReadResponse:
        if found := self._provider.read(request.urn, request.id, from_struct(request.inputs)):
            return wire.ReadResponse(
                id=request.id, inputs=to_struct(found[0]), properties=to_struct(found[1])
            )
        # A refresh comes with the inputs that are in the state, and a program's `get` with none.
        if request.inputs.fields or not self._provider.is_outside(request.urn, request.id):
            return wire.ReadResponse()
        outputs = self._provider.take_on_trust(request.urn, request.id, from_struct(request.properties))
        return wire.ReadResponse(id=request.id, inputs=to_struct({}), properties=to_struct(outputs))

    @_refusing
    def Construct(self, request: wire.ConstructRequest) -> wire.ConstructResponse:
        raise CloudError(
            f"{request.type} is made by the provider '{self._package}', which does not run here."
            f" To run it: triptych sandbox run -- pulumi plugin install resource {self._package}"
            f" {self._version} --reinstall"
        )

    @_refusing
    def Delete(self, request: wire.DeleteRequest) -> Empty:
        self._provider.delete(request.urn, request.id)
        return Empty()

    @_refusing
    def Invoke(self, request: wire.InvokeRequest) -> wire.InvokeResponse:
        response = wire.InvokeResponse()
        getattr(response, "return").update(self._provider.invoke(request.tok, from_struct(request.args)))
        return response


def _property_diff(change: Difference, replaces: bool) -> wire.PropertyDiff:
    kind = "ADD" if change.old is None else "DELETE" if change.new is None else "UPDATE"
    return wire.PropertyDiff(kind=wire.PropertyDiff.Kind.Value(kind + "_REPLACE" * replaces), inputDiff=True)


def serve(package: str, version: str, sdk: str, cloud_file: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.freeze()
    server = grpc.server(ThreadPoolExecutor(1))  # more threads would only take turns
    plugin = Plugin(package, version, Path(sdk), Cloud(Path(cloud_file)))
    provider_pb2_grpc.add_ResourceProviderServicer_to_server(plugin, server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    print(port, flush=True)
    sys.stdin.read()  # the engine holds it open, so the plugin never outlives the engine
    plugin.engine_gone.set()


if __name__ == "__main__":
    serve(*sys.argv[1:5])
