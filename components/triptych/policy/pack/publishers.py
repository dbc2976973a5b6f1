"""Asks EC2 who published an AMI, through the stack's own AWS provider and with its settings.

A pack sees only the image's id. Whatever the program says about it, in a tag or a parent, could be made up.
"""

import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import grpc  # type: ignore[import-untyped]
from pulumi.runtime.proto import provider_pb2, provider_pb2_grpc
from pulumi.runtime.proto.analyzer_pb2 import AnalyzerProviderResource

from triptych.policy.facts import LATE, WITHDRAWN, Ami, Fields, Unknown, Value, quoted
from triptych.policy.pack.properties import fields
from triptych.spec.reading.document import read_yaml
from triptych.spec.reading.project import Project

_TIMEOUT_SECONDS = 120
_PLUGIN = "pulumi-resource-aws"
_ALIVE = ["pending", "running", "stopping", "stopped"]
_REMEDY = (
    "The pack starts the stack's AWS provider again, with the same settings and environment, and needs"
    " ec2:DescribeImages. Put that right, or list the image under `images.ids`, which asks nobody."
)
_SERVING = b"\x08\x01"  # a HealthCheckResponse
_ENGINE_CALLS = (("pulumirpc.Engine", "Log", b""), ("grpc.health.v1.Health", "Check", _SERVING))


class Publishers:
    def __init__(self) -> None:
        self._processes: list[subprocess.Popen[bytes]] = []
        self._plugins: dict[str, Any] = {}
        self._found: dict[tuple[str, str | None, str], Ami | Value] = {}

    @cached_property
    def _engine_address(self) -> str:
        """A plugin logs to its engine, and lives for as long as that answers."""
        self._engine = grpc.server(ThreadPoolExecutor(1))
        for service, method, answer in _ENGINE_CALLS:
            handler = grpc.unary_unary_rpc_method_handler(lambda request, context, answer=answer: answer)
            self._engine.add_generic_rpc_handlers(
                [grpc.method_handlers_generic_handler(service, {method: handler})]
            )
        port = self._engine.add_insecure_port("127.0.0.1:0")
        self._engine.start()
        return f"127.0.0.1:{port}"

    def look_up(self, image: str, region: str | None, provider: AnalyzerProviderResource) -> Ami | Value:
        """The id itself where EC2 knows no such image."""
        if (key := (image, region, provider.urn)) not in self._found:
            self._found[key] = self._ask(image, region, provider)
        return self._found[key]

    def _ask(self, image: str, region: str | None, provider: AnalyzerProviderResource) -> Ami | Value:
        if fields(provider.properties).holds_unknown():
            return LATE
        query: dict[str, object] = {"filters": [{"name": "image-id", "values": [str(image)]}]}
        if region and region != fields(provider.properties).one("region"):  # older providers take none
            query["region"] = str(region)
        try:
            found = self._invoke(provider, "getAmi", query | {"includeDeprecated": True})
            owner, name, alias = (found.one(key) or "" for key in ("owner_id", "name", "image_owner_alias"))
            return Ami(image, owner, name, alias)
        except OSError as error:
            reason = " ".join(str(error).split()).replace(image, quoted(image))
            if "returned no results" not in reason:
                return Unknown(f"{quoted(image)} could not be looked up ({reason})", _REMEDY)
        # Publishers withdraw old images. Nothing new can start from one, but what runs on it must not be stopped.
        with suppress(OSError):
            if self._invoke(provider, "getInstances", query | {"instanceStateNames": _ALIVE}).one("ids"):
                return WITHDRAWN
        return image

    def _invoke(self, provider: AnalyzerProviderResource, name: str, arguments: dict[str, Any]) -> Fields:
        request = provider_pb2.InvokeRequest(tok=f"aws:ec2/{name}:{name}")
        request.args.update(arguments)
        try:
            if provider.urn not in self._plugins:
                self._plugins[provider.urn] = self._start(provider)
            response = self._plugins[provider.urn].Invoke(request, timeout=_TIMEOUT_SECONDS)
        except grpc.RpcError as error:
            raise OSError(error.details()) from None
        if response.failures:
            raise OSError("; ".join(failure.reason for failure in response.failures))
        return fields(getattr(response, "return"))

    def _start(self, provider: AnalyzerProviderResource) -> Any:
        project = Project.around(Path())
        program = _find_plugin(project, fields(provider.properties).one("version"))
        # As under the engine, a relative path to credentials or a token starts from the program's folder.
        folder = project.program_folder if project else Path()
        pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
        process = subprocess.Popen(
            [program, self._engine_address], cwd=folder, stdin=pipe, stdout=pipe, stderr=quiet
        )
        self._processes.append(process)
        if not (process.stdout and (port := process.stdout.readline().decode().strip()).isdecimal()):
            raise OSError(f"{program} did not start")
        channel = grpc.insecure_channel(f"127.0.0.1:{port}", [("grpc.enable_http_proxy", 0)])
        plugin = provider_pb2_grpc.ResourceProviderStub(channel)
        configuration = provider_pb2.ConfigureRequest(args=provider.properties, acceptSecrets=True)
        try:
            plugin.Configure(configuration, timeout=_TIMEOUT_SECONDS)
        except grpc.RpcError:
            process.kill()
            raise
        return plugin


def _find_plugin(project: Project | None, version: str | None) -> Path:
    """Where the engine looks, in its order: the project's `plugins`, PATH, and what it has installed."""
    folders: list[Path | str] = []
    if project and (own := read_yaml(project.file).fields.get("plugins")):
        folders += [
            project.root / (each.text("path") or "") for each in own.walk() if each.text("name") == "aws"
        ]
    installed = Path(os.environ.get("PULUMI_HOME") or Path.home() / ".pulumi") / "plugins"
    folders += [*os.get_exec_path(), installed / f"resource-aws-v{version}"]
    folders += sorted(installed.glob("resource-aws-v*"), reverse=True)
    if not (program := shutil.which(_PLUGIN, path=os.pathsep.join(map(str, folders)))):
        raise OSError(f"{_PLUGIN} is neither on PATH nor in {installed}: `pulumi install` fetches it")
    return Path(program).absolute()
