"""`python under_mocks.py triptych|pulumi` runs the project in this folder under those mocks, and lists its types."""

import runpy
import sys
from pathlib import Path

import yaml

CONFIG = yaml.safe_load(Path("Pulumi.bench.yaml").read_text())["config"]


def program():
    runpy.run_path("__main__.py")


def under_triptychs():
    import triptych.testing

    return [resource.type for resource in triptych.testing.run(program, config=CONFIG).resources]


def under_pulumis():
    """These are the mocks of Pulumi's guide to unit tests, which only echo the inputs."""
    import pulumi

    types = []

    class Mocks(pulumi.runtime.Mocks):
        def new_resource(self, args):
            types.append(args.typ)
            return f"{args.name}-id", args.inputs

        def call(self, args):
            return {"id": "ami-0123456789abcdef0"}

    pulumi.runtime.set_mocks(Mocks(), preview=False)
    pulumi.runtime.test(program)()
    return types


print(*{"triptych": under_triptychs, "pulumi": under_pulumis}[sys.argv[1]](), sep="\n")
