"""The hub's real client, against a server on loopback that refuses as the hub does."""

import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer

import huggingface_hub
import pytest

from transformer_lib.pretrained import checkpoint

REFUSALS = {"sharded": (404, "EntryNotFound"), "typo": (401, "RepoNotFound")}


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        status, code = REFUSALS[self.path.split("/")[2]]
        self.send_response(status)
        self.send_header("X-Error-Code", code)
        self.end_headers()


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Hub) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        local = {"endpoint": f"http://127.0.0.1:{http.server_port}", "cache_dir": tmp_path}
        download = partial(huggingface_hub.hf_hub_download, token=False, **local)
        monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield
        http.shutdown()


@pytest.mark.parametrize(
    ("name", "message"), [("sharded", "hub has no model.safetensors"), ("typo", "401.* spelling")]
)
def test_a_missing_file_is_told_from_a_missing_model(hub, name, message):
    with pytest.raises(FileNotFoundError, match=message):
        checkpoint.find(f"someone/{name}", checkpoint.WEIGHTS)
