"""Asks a cloud's driver about health, as a rollout does."""

from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from tests.rig.loopback import Api, serving
from triptych.core.driver import get_driver
from triptych.core.errors import Refusal
from triptych.engine.provider_access import ProviderAccess

CLOSED_PORT = "127.0.0.1:9"


def reader(cloud, settings, functions):
    """`functions` has what the provider answers to each function's token: its outputs, or an error."""

    def invoke(token):
        if isinstance(functions[token], Exception):
            raise functions[token]
        return functions[token]

    network = SimpleNamespace(region=SimpleNamespace(name="eu-central-1"))
    return get_driver(cloud).health.reader(network, ProviderAccess(settings, invoke))


def refusal(read, *arguments, **options):
    with pytest.raises(Refusal) as refused:
        read(*arguments, **options)
    return f"{refused.value.message}. {refused.value.remedy}"


@contextmanager
def answering(*answers):
    """A server that gives these answers in turn, and then repeats the last."""
    left = list(answers)
    with serving(Api(lambda request: left.pop(0) if left[1:] else left[0], str)) as api:
        yield api
