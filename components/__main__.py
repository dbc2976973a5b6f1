"""The plugin that Pulumi starts for a program in another language."""

import sys

from triptych.remote.server import serve

serve(sys.argv[1:])
