"""A loopback server that answers as a model service would, from a script."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from covergen_core.api import Message, Request, Target

KEY = "sk-dummy-4f1c9a7e2b"
QUESTION = Request(
    target=Target(source="a.py", symbol="f", spec="test_a.py", lines=range(1, 2), uncovered=(1,)),
    system="The rules.",
    messages=(Message("user", "Write a test."),),
    round=0,
    subject=None,
)


@dataclass
class Answer:
    body: object
    """Text, bytes, or an iterator of bytes that is sent until it ends or the client hangs up."""
    status: int = 200
    headers: dict = field(default_factory=lambda: {"content-type": "application/json"})
    missing: int = 0
    """Bytes that are promised and never sent, as when a connection drops."""


def failure(status, message, kind="api_error", **headers):
    body = json.dumps({"type": "error", "error": {"type": kind, "message": message}})
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Answer(body, status, {"content-type": "application/json", **headers})


def streamed(text, stop="end_turn", *, upto=None, then=(), missing=0, thinking=0):
    """The events of the Messages API, or only the first `upto` of them."""
    usage = {"input_tokens": 100, "output_tokens": 1}
    usage |= {"cache_read_input_tokens": 1000, "cache_creation_input_tokens": 50}
    message = {"id": "m", "type": "message", "role": "assistant", "content": [], "usage": usage}
    output = {"output_tokens": 20, "output_tokens_details": {"thinking_tokens": thinking}}
    deltas = [{"type": "thinking_delta", "thinking": "Hm."}]
    deltas += [{"type": "text_delta", "text": half} for half in (text[:2], text[2:])]
    events = [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        *({"type": "content_block_delta", "index": 0, "delta": delta} for delta in deltas),
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": output},
        {"type": "message_stop"},
    ]
    body = "".join(
        f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in [*events[:upto], *then]
    )
    return Answer(body, headers={"content-type": "text/event-stream"}, missing=missing)


def completion(text, finish="stop", **message):
    choice = {"message": {"role": "assistant", "content": text, **message}, "finish_reason": finish}
    usage = {"prompt_tokens": 100, "completion_tokens": 20}
    usage["prompt_tokens_details"] = {"cached_tokens": 60}
    return Answer(json.dumps({"choices": [choice], "usage": usage}))


class ModelServer(ThreadingHTTPServer):
    """Each request takes the next of `script`, whose last stays. One may be a function of it."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.script, self.bodies, self.calls = [], [], []
        self.hung_up = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        server.bodies.append(body)
        server.calls.append((self.path, self.headers))
        answer = server.script.pop(0) if len(server.script) > 1 else server.script[0]
        if (answer := answer(body) if callable(answer) else answer) is None:
            return
        data = answer.body.encode() if isinstance(answer.body, str) else answer.body
        whole = isinstance(data, bytes)
        length = {"content-length": len(data) + answer.missing} if whole else {}
        self.send_response(answer.status)
        for name, value in {**answer.headers, **length}.items():
            self.send_header(name, str(value))
        self.end_headers()
        try:
            self.wfile.writelines([data] if whole else data)
        except OSError:
            server.hung_up.set()

    def log_message(self, *_):
        pass
