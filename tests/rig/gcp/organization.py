"""Folders and projects, with the billing and service calls that making a project needs."""

from itertools import count

from tests.rig.hierarchy import Hierarchy
from tests.rig.loopback import ApiError


class Organization:
    """A folder's id is `folders/NUMBER`, and a project's is its project id."""

    def __init__(self, compute):
        self.hierarchy = Hierarchy("organizations/123456789012", levels=10)
        self._compute = compute
        self._numbers = count(700000000001)
        self._details = {}  # what a project holds besides its name and parent
        self._billing = {}
        self._operations = {}

    def answer(self, request, path):
        path, _, verb = path.partition(":")
        body = request.json()
        match request.method, path.split("/"):
            case "GET", ["operations", _]:
                return self._operations[path]
            case "POST", ["billingAccounts", _]:
                return body  # the caller has every permission that it asks about
            case "POST", ["folders"]:
                folder = f"folders/{next(self._numbers)}"
                return self._place_folder(folder, body["displayName"], body.get("parent"))
            case "GET", ["folders", _]:
                return self._folder(path)
            case "PATCH", ["folders", _]:
                return self._place_folder(path, body["displayName"], self.hierarchy[path].parent)
            case "POST", ["folders", _] if verb == "move":
                return self._place_folder(path, self.hierarchy[path].name, body["destinationParent"])
            case "DELETE", ["folders", _]:
                self.hierarchy.remove(path)
                return self._finished({})
            case "POST", ["projects"]:
                return self._finished(self._create_project(body))
            case "GET", ["projects", project]:
                return self._project(project)
            case "PUT", ["projects", _]:
                return self._place_project(body)
            case "DELETE", ["projects", project]:
                self.hierarchy[project].alive = False
                return {}
            case "PUT", ["projects", project, "billingInfo"]:
                self._billing[project] = body
                return body
            case "GET", ["projects", project, "billingInfo"]:
                return self._billing.get(project, {})
            case "POST", ["projects", project, "services", *_]:
                self._compute.insert(f"projects/{project}/global/networks", {"name": "default"})
                return self._finished({})
            case "GET", ["projects", _, "services"]:
                return {"services": [{"name": f"{path}/compute.googleapis.com", "state": "ENABLED"}]}
        raise ApiError(400, "notImplemented", f"The rig lacks {request.method} {request.path}")

    def _folder(self, folder):
        member = self.hierarchy[folder]
        return {"name": folder, "displayName": member.name, "parent": member.parent, "state": "ACTIVE"}

    def _place_folder(self, folder, name, parent):
        if not 3 <= len(name) <= 30:
            raise ApiError(400, "invalid", "The folder's display name must have 3 to 30 characters")
        self.hierarchy.place(folder, "node", name, parent)
        return self._finished(self._folder(folder))

    def _project(self, project):
        if project not in self.hierarchy:
            raise ApiError(403, "forbidden", "The caller does not have permission")
        member = self.hierarchy[project]
        kind, number = member.parent.split("s/")
        return self._details.setdefault(project, {"projectNumber": str(next(self._numbers))}) | {
            "projectId": project,
            "name": member.name,
            "parent": {"type": kind, "id": number},
            "lifecycleState": "ACTIVE" if member.alive else "DELETE_REQUESTED",
        }

    def _create_project(self, body):
        if body["projectId"] in self.hierarchy:  # even a deleted one keeps its id
            raise ApiError(409, "alreadyExists", "Requested entity already exists")
        return self._place_project(body)

    def _place_project(self, body):
        project, parent = body["projectId"], body["parent"]
        self.hierarchy.place(project, "account", body["name"], f"{parent['type']}s/{parent['id']}")
        self._details[project] = self._project(project) | {"labels": body.get("labels", {})}
        return self._project(project)

    def _finished(self, response):
        name = f"operations/{next(self._numbers)}"
        self._operations[name] = {"name": name, "done": True, "response": response}
        return self._operations[name]
