"""A running Terraform provider, and its side of plugin protocol 5."""

import os
import subprocess
from contextlib import contextmanager
from typing import NamedTuple

import grpc
import msgpack
from tfplugin_proto import tfplugin5_5_pb2 as tf
from tfplugin_proto.tfplugin5_5_pb2_grpc import ProviderStub

UNKNOWN = msgpack.ExtType(0, b"\0")
_HANDSHAKE = {
    "TF_PLUGIN_MAGIC_COOKIE": "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
    "PLUGIN_PROTOCOL_VERSIONS": "5",
}


class State(NamedTuple):
    values: dict | None  # None if the resource does not exist
    private: bytes = b""


class ProviderError(Exception):
    """The provider's errors, with the state that a failed apply has left."""

    def __init__(self, reasons, left=None):
        super().__init__("; ".join(reasons))
        self.reasons, self.left = reasons, left


@contextmanager
def launch(binary, environment=None):
    quiet = dict.fromkeys(("TF_LOG_SDK", "TF_LOG_SDK_PROTO", "TF_LOG_PROVIDER", "TF_LOG_AWS_BASE"), "off")
    with subprocess.Popen(
        [binary],
        env=(environment or os.environ) | quiet | _HANDSHAKE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as process:
        try:
            socket = process.stdout.readline().split("|")[3]
            options = [("grpc.max_receive_message_length", -1)]
            with grpc.insecure_channel(f"unix:{socket}", options) as channel:
                yield Provider(ProviderStub(channel))
        finally:
            process.kill()


class Provider:
    """Values are Terraform's, in Python's types. `name` is a type such as `aws_instance`."""

    def __init__(self, stub):
        self._stub = stub

    def schema(self):
        return _checked(self._stub.GetSchema(tf.GetProviderSchema.Request()))

    def configure(self, config):
        _checked(self._stub.Configure(tf.Configure.Request(terraform_version="1.11.5", config=_pack(config))))

    def validate(self, name, config):
        request = tf.ValidateResourceTypeConfig.Request(type_name=name, config=_pack(config))
        _checked(self._stub.ValidateResourceTypeConfig(request))

    def plan(self, name, prior, proposed, config):
        """Returns the planned state, and the paths at which a change takes a replacement."""
        request = tf.PlanResourceChange.Request(
            type_name=name,
            prior_state=_pack(prior.values),
            prior_private=prior.private,
            proposed_new_state=_pack(proposed),
            config=_pack(config),
        )
        plan = _checked(self._stub.PlanResourceChange(request))
        forcing = [_steps(path) for path in plan.requires_replace]
        return State(_unpack(plan.planned_state), plan.planned_private), forcing

    def apply(self, name, prior, planned, config):
        request = tf.ApplyResourceChange.Request(
            type_name=name,
            prior_state=_pack(prior.values),
            planned_state=_pack(planned.values),
            planned_private=planned.private,
            config=_pack(config),
        )
        done = self._stub.ApplyResourceChange(request)
        state = State(_unpack(done.new_state), done.private)
        if reasons := _errors(done):
            raise ProviderError(reasons, state)
        return state

    def read(self, name, prior):
        request = tf.ReadResource.Request(
            type_name=name, current_state=_pack(prior.values), private=prior.private
        )
        found = _checked(self._stub.ReadResource(request))
        return State(_unpack(found.new_state), found.private)

    def adopt(self, name, resource_id):
        """Returns the little state from which `read` can find the resource."""
        request = tf.ImportResourceState.Request(type_name=name, id=resource_id)
        found = _checked(self._stub.ImportResourceState(request)).imported_resources
        states = (State(_unpack(each.state), each.private) for each in found if each.type_name == name)
        return next(states, State(None))

    def look_up(self, name, config):
        request = tf.ReadDataSource.Request(type_name=name, config=_pack(config))
        return _unpack(_checked(self._stub.ReadDataSource(request)).state)


def _pack(value):
    return tf.DynamicValue(msgpack=msgpack.packb(value))


def _unpack(value):
    return msgpack.unpackb(value.msgpack, ext_hook=lambda *_: UNKNOWN) if value.msgpack else None


def _steps(path):
    return tuple(getattr(step, step.WhichOneof("selector")) for step in path.steps)


def _errors(response):
    parts = (
        (".".join(map(str, _steps(each.attribute))), each.summary, each.detail)
        for each in response.diagnostics
        if each.severity == tf.Diagnostic.ERROR
    )
    return [": ".join(filter(None, each)) for each in parts]


def _checked(response):
    if reasons := _errors(response):
        raise ProviderError(reasons)
    return response
