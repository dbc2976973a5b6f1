"""Storage accounts. The provider also reads each one's own hosts, which the proxy hands to this server."""

import base64

DOMAIN = "storage.invalid"
_SERVICES = ("blob", "dfs", "file", "queue", "table", "web")
HOSTS = [f"*.{service}.{DOMAIN}" for service in _SERVICES]

SERVICE_PROPERTIES = '<?xml version="1.0" encoding="utf-8"?><StorageServiceProperties/>'
KEYS = {
    "keys": [
        {"keyName": name, "permissions": "Full", "value": base64.b64encode(b"dummy").decode()}
        for name in ("key1", "key2")
    ]
}


def complete_account(manager, account, previous):
    account["sku"]["tier"] = account["sku"]["name"].partition("_")[0]
    account["properties"] |= {
        "primaryLocation": account["location"],
        "primaryEndpoints": {each: f"https://{account['name']}.{each}.{DOMAIN}/" for each in _SERVICES},
    }
    for service in ("blobServices", "fileServices"):
        if previous is None:
            manager.store(f"{account['id']}/{service}/default", {})
