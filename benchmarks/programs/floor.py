"""The least that a program of COUNT resources can cost: it sends the engine that many bare requests at once.

They have no dependencies and next to no inputs, and the SDK makes no object for them.
"""

import pulumi
from pulumi.runtime.proto import resource_pb2
from pulumi.runtime.settings import get_monitor

SMALLEST = {
    "aws": ("aws:sqs/queue:Queue", {}),
    "gcp": ("gcp:pubsub/topic:Topic", {}),
    "azure": ("azure-native:resources:ResourceGroup", {"location": "germanywestcentral"}),
}
config = pulumi.Config()


def register(stack):
    token, inputs = SMALLEST[config.require("cloud")]
    monitor, answers = get_monitor(), []
    for number in range(config.require_int("count")):
        request = resource_pb2.RegisterResourceRequest(
            type=token, name=f"r{number}", parent=stack, custom=True
        )
        request.object.update(inputs)
        answers.append(monitor.RegisterResource.future(request))
    return len([answer.result() for answer in answers])


pulumi.export("count", pulumi.runtime.get_root_resource().urn.apply(register))
