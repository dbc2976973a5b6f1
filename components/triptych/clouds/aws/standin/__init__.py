"""A stand-in for AWS's provider. It checks the rest of this package, so it reads none of it."""

from triptych.clouds.aws.standin.console import AwsConsole
from triptych.clouds.aws.standin.provider import AwsStandin
from triptych.sandbox.driver import StandinDriver

STANDIN = StandinDriver(provider=AwsStandin, console=AwsConsole)
