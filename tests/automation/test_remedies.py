"""The remedies that are added to the clouds' own errors."""

import pytest
from pulumi.automation import DiagnosticEvent, EngineEvent

from triptych.automation.events import Recorder


@pytest.mark.parametrize(
    ("message", "remedy"),
    [
        (
            'Code="OperationNotAllowed" Message="Unable to resize the VM \'db-0\' because the requested size'
            ' Standard_D2as_v5 is not available in the current hardware cluster."',
            "az vm deallocate",
        ),
        ("Error 412: Constraint constraints/compute.requireOsLogin violated for project a", "enable-oslogin"),
    ],
)
def test_an_error_that_cannot_be_foreseen_gets_its_remedy(message, remedy):
    recorder = Recorder()
    recorder.record(EngineEvent(1, 0, diagnostic_event=DiagnosticEvent(message, "never", "error")))
    [problem] = recorder.problems()
    assert problem.message == message and remedy in problem.remedy
