"""Fetching a model, from a stand-in for the hub on this machine."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import huggingface_hub.constants
import pytest

import dsmtools as dsm
from dsmtools.neural.pretrained.hub import BOOK_MODELS
from publishing.checks.chapters import lacks_book_model
from publishing.extensions.execution import use_stored_outputs
from scripts.refresh import refresh
from tests.helpers.checkpoints import write_gpt2

BOOK_MODEL, SMOL, _ = BOOK_MODELS
BOOK_REVISION = BOOK_MODELS[BOOK_MODEL]


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.path)
        route = self.path.partition("?")[0].removeprefix("/api/models").split("/")
        name, (action, *rest) = "/".join(route[1:3]), route[3:] or ["revision"]
        folder, commit = self.server.root / name, BOOK_MODELS.get(name, BOOK_REVISION)
        files = {path.name: path.read_bytes() for path in folder.glob("*")}
        tree = [{"type": "file", "path": x, "size": len(files[x]), "oid": x} for x in files]
        answer = json.dumps(tree if action == "tree" else {"id": name, "sha": commit}).encode()
        content = files.get(rest[-1], b"") if action == "resolve" else answer * bool(files)
        content = b"" if self.server.status else content
        self.send_response(self.server.status or (200 if content else 404))
        if not content and not self.server.status:
            self.send_header("X-Error-Code", "EntryNotFound" if folder.exists() else "RepoNotFound")
        self.send_header("X-Repo-Commit", commit)
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "home/hub"))
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.root, server.requests, server.status = tmp_path / "served", [], None
        env = {name: x for name, x in os.environ.items() if not name.startswith("HF_")}
        env |= {"HF_HOME": str(tmp_path / "home"), "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
        env |= {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "no_proxy": "127.0.0.1"}

        def fetch(*args):
            command = [sys.executable, "-m", "dsmtools", "fetch", *args]
            return subprocess.run(command, env=env, capture_output=True, text=True, check=False)

        server.fetch = fetch
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("name", [BOOK_MODEL, "someone/tiny"])
def test_a_model_is_fetched_once(hub, name):
    write_gpt2(hub.root / name)
    assert hub.fetch(name).returncode == 0
    assert any("model.safetensors" in path for path in hub.requests)
    hub.requests.clear()
    assert (hub.fetch(name).returncode, hub.requests) == (0, [])
    space = dsm.pretrained(name, download=False).space(["cat"])
    assert (space.settings["model"], space.settings["revision"]) == (name, BOOK_REVISION)


def test_a_pickle_is_not_fetched(hub):
    folder = hub.root / "someone/old"
    write_gpt2(folder)
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    assert "only safetensors" in hub.fetch("someone/old").stderr
    assert not any(".bin" in path for path in hub.requests)


def test_an_unknown_name(hub):
    assert "neither a folder nor an open model" in hub.fetch("someone/nothing").stderr


def test_a_failed_fetch_says_what_to_do(hub):
    write_gpt2(hub.root / BOOK_MODEL)
    hub.status = 403
    result = hub.fetch()
    assert result.returncode == 1
    assert f"Run `dsmtools fetch {BOOK_MODEL}` when you are online" in result.stderr


def test_a_firewall_gives_the_remedy(monkeypatch):
    def blocked(*_, **__):
        raise RuntimeError("CAS service error:\nrequest failed")

    monkeypatch.setattr(huggingface_hub, "snapshot_download", blocked)
    with pytest.raises(FileNotFoundError, match=r"HF_HUB_DISABLE_XET=1.*error: request failed"):
        dsm.pretrained("someone/tiny")


def test_without_the_model_only_its_chapter_is_left_out(hub, tmp_path, monkeypatch):
    (tmp_path / "chapters").mkdir()
    needs, other = tmp_path / "chapters/needs.ipynb", tmp_path / "chapters/other.ipynb"
    needs.write_text(json.dumps('model = "distilgpt2"; dsm.pretrained(model)'))
    other.write_text("dsm.HAL()")
    assert (lacks_book_model(needs), lacks_book_model(other)) == (True, False)
    assert not refresh(needs)
    monkeypatch.delenv("DSMTOOLS_PREVIEW", raising=False)
    config = SimpleNamespace(nb_execution_excludepatterns=[])
    use_stored_outputs(SimpleNamespace(srcdir=tmp_path), config)
    assert config.nb_execution_excludepatterns == [needs.name]
    with pytest.raises(FileNotFoundError) as error:
        dsm.pretrained(BOOK_MODEL, download=False)
    (line,) = error.value._render_traceback_()
    assert f"`dsmtools fetch {BOOK_MODEL}` downloads it" in line

    for name in BOOK_MODEL, SMOL:
        write_gpt2(hub.root / name)
    assert "Instruct is neither" in hub.fetch().stderr
    assert not lacks_book_model(needs)
    for name, lacking in (SMOL, False), (f"{SMOL}-Instruct", True):
        needs.write_text(json.dumps(f'dsm.pretrained("{name}")'))
        assert lacks_book_model(needs) == lacking
