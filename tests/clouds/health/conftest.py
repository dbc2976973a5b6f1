import os

import pytest
import requests


@pytest.fixture(autouse=True)
def no_surroundings(monkeypatch, tmp_path):
    """Keeps the clients from this computer's files and proxies, and from waiting between attempts."""
    for name in [name for name in os.environ if name.lower().endswith(("_proxy", "_ca_bundle"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr("time.sleep", lambda seconds: None)


@pytest.fixture
def urls_not_sent(monkeypatch):
    """Records each URL in place of calling it."""
    urls = []

    def record(session, method, url, **options):
        urls.append(url)
        raise requests.ConnectionError

    monkeypatch.setattr(requests.Session, "request", record)
    return urls
