"""Pull request 7 of acme/shop on loopback, with the limits, paging and errors that GitHub documents."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

TOKEN = "test-token"


class GitHub:
    def __init__(self):
        self.head, self.lists = "a" * 40, {"files": [], "reviews": [], "comments": []}
        self.files, self.reviews, self.comments = self.lists.values()
        self.faults = []
        """For the next POSTs: a status, a message, headers, and whether the review is created all the same."""
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._http.shutdown()
        self._http.server_close()

    def push(self, repository):
        self.head = repository.git("rev-parse", "HEAD").decode().strip()
        self.files.clear()
        for name in repository.git("diff", "-z", "--name-only", "main...").decode().split("\0")[:-1]:
            _, mark, hunks = repository.git("diff", "main...", "--", name).decode().partition("\n@@")
            self.files.append({"filename": name} | ({"patch": (mark + hunks).strip("\n")} if mark else {}))

    def problem(self, review):
        if any(len(item["body"]) > 65_536 for item in (review, *review["comments"])):
            return "Body is too long (maximum is 65536 characters)"
        if review["commit_id"] != self.head or review["event"] not in ("COMMENT", "APPROVE", "REQUEST_CHANGES"):
            return "Validation Failed"
        for comment in review["comments"]:
            patch = next((file.get("patch", "") for file in self.files if file["filename"] == comment["path"]), "")
            hunks = re.findall(r"(?m)^@@ \S+ \+(\d+)(?:,(\d+))?", patch)
            first, last = comment.get("start_line", comment["line"]), comment["line"]
            inside = any(int(start) <= first <= last < int(start) + int(size or 1) for start, size in hunks)
            if not inside or comment.get("start_line") == last:
                return "Line could not be resolved"
        return None


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def reply(self, status, body, headers=()):
        self.send_response(status)
        for name, value in dict(headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps({"message": body} if isinstance(body, str) else body).encode())

    def route(self):
        found = re.fullmatch("/repos/acme/shop/pulls/7(?:/(files|reviews|comments))?", urlsplit(self.path).path)
        if self.headers["authorization"] != f"Bearer {TOKEN}":
            return self.reply(401, "Bad credentials")
        return found or self.reply(404, "Not Found")

    def do_GET(self):
        github, found = self.server.owner, self.route()
        if found and not found[1]:
            self.reply(200, {"head": {"sha": github.head}})
        elif found:
            query, items = parse_qs(urlsplit(self.path).query), github.lists[found[1]]
            size, page = min(int(query.get("per_page", [30])[0]), 100), int(query.get("page", [1])[0])
            link = {"link": f'<{github.url}{found[0]}?per_page={size}&page={page + 1}>; rel="next"'}
            self.reply(200, items[size * (page - 1) : size * page], link if size * page < len(items) else {})

    def do_POST(self):
        github, review = self.server.owner, json.loads(self.rfile.read(int(self.headers["content-length"])))
        if not self.route():
            return
        fault = github.faults.pop(0) if github.faults else None
        if problem := github.problem(review):
            self.reply(422, {"message": "Unprocessable Entity", "errors": [problem]})
            return
        if not fault or fault[3]:
            github.reviews.append(review | {"html_url": f"{github.url}/review/{len(github.reviews)}"})
            github.comments += review["comments"]
        self.reply(*(fault[:3] if fault else (200, github.reviews[-1])))
