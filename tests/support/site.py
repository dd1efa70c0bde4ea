"""`debate serve` in a process of its own, and a plain client for it."""

import http.client
import json
import re
import socket
import threading
import time
from urllib.parse import urlsplit

import uvicorn

from autogen_debate.service import Service
from autogen_debate.web import Settings, create_app

from .command import Result, start
from .replies import QUESTION


class Site:
    def __init__(self, *flags, **options):
        self.flags, self.options, self.port = flags, options, 0
        self.start()

    def start(self):
        self.process = start("serve", "--port", self.port, *self.flags, **self.options)
        said = b""
        while not (found := re.search(rb"Serving on (\S+)\n", said)):
            line = self.process.stderr.readline()
            assert line, said.decode()
            said += line
        self.url = found[1].decode()
        self.port = urlsplit(self.url).port

    def stop(self, how="kill"):
        getattr(self.process, how)()
        errors = self.process.communicate()[1].decode()
        assert "Traceback" not in errors, errors

    def call(self, method, path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        data = json.dumps(body) if isinstance(body, dict) else body
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        try:
            connection.request(method, path, data, {"content-type": "application/json"} | named)
            response = connection.getresponse()
            return Result(response.status, response.read().decode(), str(response.headers))
        finally:
            connection.close()

    def get(self, path, **headers):
        return self.call("GET", path, **headers)

    def post(self, path, body=None, **headers):
        return self.call("POST", path, body, **headers)

    def debate(self, **request):
        """Starts one, and returns its address in the API."""
        response = self.post("/api/debates", request)
        assert response.status == 202, response.out
        return f"/api/debates/{response.json['id']}"

    def settled(self, address):
        while (report := self.get(address).json)["status"] == "running":
            time.sleep(0.02)
        return report


class ThreadSite(Site):
    """The same app in a thread, without the seconds that a new process takes. The keywords are those of Settings."""

    def start(self):
        listener, self.service = socket.create_server(("127.0.0.1", self.port)), Service()
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        app = create_app(self.service, Settings(**self.options))
        self.server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1))
        self.thread = threading.Thread(target=self.server.run, args=([listener],), daemon=True)
        self.thread.start()

    def stop(self):
        self.server.should_exit = True
        self.thread.join()
        self.service.repository.close()

    def restart(self, **options):
        self.stop()
        self.options = options
        self.start()

    def decided(self, **request):
        """Runs a debate of one round until it stops, and returns its id."""
        return self.settled(self.debate(**{"question": QUESTION, "rounds": 1} | request))["id"]
