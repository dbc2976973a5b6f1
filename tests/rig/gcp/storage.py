"""Buckets that hold nothing, and their policies."""

from tests.rig.gcp.links import not_found
from tests.rig.loopback import ApiError, Write


class Storage:
    """A bucket is kept as the resource `b/NAME`, with its policy inside it."""

    def __init__(self, resources, requests):
        self._resources, self._requests = resources, requests

    def answer(self, request, path):
        body = request.json()
        if path == "b":
            return 200, self._create(body)
        _, name, *part = path.split("/")
        if (bucket := self._resources.get(key := f"b/{name}")) is None:
            raise not_found(key)
        if request.method != "GET":
            self._requests[key].append(Write(request.method.lower(), body))
        match request.method, part:
            case "GET", []:
                return 200, bucket
            case "DELETE", []:
                del self._resources[key]
                return 204, None
            case "GET", ["iam"]:
                return 200, bucket["policy"]
            case "PUT", ["iam"]:
                bucket["policy"] = body
                return 200, body
            case "GET", ["o" | "anywhereCaches", *_]:
                return 200, {}
        raise ApiError(400, "notImplemented", f"The rig lacks {request.method} {request.path}")

    def _create(self, body):
        if (key := f"b/{body['name']}") in self._resources:
            raise ApiError(409, "conflict", "The requested bucket name is not available")
        self._requests[key].append(Write("insert", body))
        self._resources[key] = body | {
            "id": body["name"],
            "location": body["location"].upper(),
            "projectNumber": "1",
            "policy": {"etag": "CAE=", "version": 1},
        }
        return self._resources[key]
