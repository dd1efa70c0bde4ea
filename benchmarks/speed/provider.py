"""An OpenAI-compatible server with a fixed latency, in its own process so that it takes no time from the client."""

import asyncio
import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any
from urllib.request import ProxyHandler, build_opener

from .replies import Writer, count_tokens


@dataclass(frozen=True)
class Provider:
    url: str

    def take(self) -> dict[str, Any]:
        """What it has seen since this was last called: `calls`, `peak` and, if it keeps them, `requests`."""
        with build_opener(ProxyHandler({})).open(self.url) as response:
            return json.load(response)


@contextmanager
def provider(latency: float, words: int, *, keep: bool = True) -> Iterator[Provider]:
    command = [sys.executable, "-m", __name__, str(latency), str(words), str(int(keep))]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Provider(f"http://127.0.0.1:{process.stdout.readline().strip()}/v1")
        finally:
            process.kill()


class _Server:
    def __init__(self, latency: float, words: int, keep: bool) -> None:
        self._latency, self._writer, self._keep = latency, Writer(words), keep
        self._requests: list[dict[str, Any]] = []
        self._calls = self._open = self._peak = 0

    async def serve(self) -> None:
        server = await asyncio.start_server(self._connection, "127.0.0.1", 0, backlog=2048)
        print(server.sockets[0].getsockname()[1], flush=True)
        await server.serve_forever()

    async def _connection(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                head = (await reader.readuntil(b"\r\n\r\n")).lower()
                if head.startswith(b"get"):
                    answer = {"requests": self._requests, "calls": self._calls, "peak": self._peak}
                    self._requests, self._calls, self._peak = [], 0, 0
                else:
                    length = int(head.split(b"content-length:")[1].split()[0])
                    answer = await self._complete(json.loads(await reader.readexactly(length)))
                body = json.dumps(answer).encode()
                writer.write(b"HTTP/1.1 200 OK\r\ncontent-type: application/json\r\n")
                writer.write(b"content-length: %d\r\n\r\n%s" % (len(body), body))
        writer.close()

    async def _complete(self, body: dict[str, Any]) -> dict[str, Any]:
        self._calls, self._open, self._peak = self._calls + 1, self._open + 1, max(self._peak, self._open + 1)
        waiting = asyncio.create_task(asyncio.sleep(self._latency))
        await asyncio.sleep(0)
        prompt = "\n".join(message["content"] for message in body["messages"])
        schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
        reply = self._writer.reply(prompt, schema)
        sent = prompt + (json.dumps(schema, separators=(",", ":")) if schema else "")
        usage = {"prompt_tokens": count_tokens(sent), "completion_tokens": count_tokens(reply)}
        if self._keep:
            self._requests.append({"messages": body["messages"], "schema": schema, "reply": reply, **usage})
        await waiting
        self._open -= 1
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": reply}}
        envelope = {"id": "1", "object": "chat.completion", "created": 1, "model": body["model"]}
        return envelope | {"choices": [choice], "usage": usage}


if __name__ == "__main__":
    asyncio.run(_Server(float(sys.argv[1]), int(sys.argv[2]), sys.argv[3] == "1").serve())
