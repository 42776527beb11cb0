"""A stand-in for the Docker Engine API on a socket of its own.

It answers the calls that covergen makes, and runs each exec under bubblewrap with the container's
mounts and nothing of this machine but its system folders.
"""

import json
import os
import re
import socketserver
import struct
import subprocess
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs, unquote, urlsplit

API = "1.47"
SYSTEM = [
    *("bwrap", "--unshare-pid", "--die-with-parent", "--dev", "/dev", "--proc", "/proc"),
    *(word for top in ("/usr", "/bin", "/lib", "/lib64") for word in ("--ro-bind-try", top, top)),
]


class Engine(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True

    def __init__(self, path):
        super().__init__(str(path), Handler)
        self.images = {"toy:1"}
        self.registry = {"toy:2"}
        self.info = {"NCPU": 2}
        self.created = []
        self.containers = {}
        self.execs = {}


@contextmanager
def engine_at(path):
    with Engine(path) as engine:
        threading.Thread(target=engine.serve_forever, args=(0.01,), daemon=True).start()
        yield engine
        engine.shutdown()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    ROUTES = (
        ("GET /version", "version"),
        ("GET /info", "info"),
        ("GET /images/(.+)/json", "inspect_image"),
        ("POST /images/create", "pull"),
        ("GET /containers/json", "list"),
        ("POST /containers/create", "create"),
        ("POST /containers/(.+)/attach", "attach"),
        ("POST /containers/(.+)/start", "start"),
        ("POST /containers/(.+)/exec", "create_exec"),
        ("DELETE /containers/(.+)", "remove"),
        ("POST /exec/(.+)/start", "start_exec"),
        ("GET /exec/(.+)/json", "inspect_exec"),
    )

    def route(self):
        url = urlsplit(self.path)
        self.query = {name: values[0] for name, values in parse_qs(url.query).items()}
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
        call = f"{self.command} {unquote(url.path).removeprefix(f'/v{API}')}"
        for pattern, name in self.ROUTES:
            if found := re.fullmatch(pattern, call):
                if "containers/(" in pattern and found[1] not in self.server.containers:
                    return self.answer(404, {"message": f"No such container: {found[1]}"})
                return getattr(self, name)(*found.groups())
        return self.answer(404, {"message": "page not found"})

    do_GET = do_POST = do_DELETE = route

    def log_message(self, *_):
        pass

    def answer(self, status, body=None):
        data = b"" if body is None else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def hijack(self):
        self.close_connection = True
        self.send_response(101, "UPGRADED")
        self.send_header("Content-Type", "application/vnd.docker.multiplexed-stream")
        self.send_header("Connection", "Upgrade")
        self.send_header("Upgrade", "tcp")
        self.end_headers()

    def version(self):
        self.answer(200, {"Version": "27.0.0", "ApiVersion": API})

    def info(self):
        self.answer(200, self.server.info)

    def inspect_image(self, name):
        known = name in self.server.images
        self.answer(*((200, {"Id": name}) if known else (404, {"message": "No such image"})))

    def pull(self):
        name = f"{self.query['fromImage']}:{self.query['tag']}"
        if name == "huge:1":
            return self.answer(200, {"errorDetail": {"message": "no space left on device"}})
        if name not in self.server.registry:
            return self.answer(404, {"message": f"pull access denied for {name}"})
        self.server.images.add(name)
        return self.answer(200, {"status": "Downloaded"})

    def list(self):
        label, _, value = json.loads(self.query["filters"])["label"][0].partition("=")
        found = self.server.containers.values()
        self.answer(200, [c for c in found if c["Labels"].get(label) == value])

    def create(self):
        for mount in self.body["HostConfig"]["Mounts"]:
            if mount["Type"] == "bind" and not os.path.exists(mount["Source"]):
                return self.answer(400, {"message": "bind source path does not exist"})
        name = os.urandom(8).hex()
        self.server.created.append(self.body)
        self.server.containers[name] = {**self.body, "Id": name, "State": "created"}
        return self.answer(201, {"Id": name, "Warnings": []})

    def attach(self, name):
        container = self.server.containers[name]
        self.hijack()
        with suppress(OSError):
            self.rfile.read()
        if container["StdinOnce"] and container["HostConfig"]["AutoRemove"]:
            self.server.containers.pop(name, None)

    def start(self, name):
        self.server.containers[name]["State"] = "running"
        self.answer(204)

    def remove(self, name):
        self.server.containers.pop(name, None)
        self.answer(204)

    def create_exec(self, container):
        name = os.urandom(8).hex()
        mounts = self.server.containers[container]["HostConfig"]["Mounts"]
        self.server.execs[name] = {**self.body, "Mounts": mounts, "Running": True}
        self.answer(201, {"Id": name})

    def inspect_exec(self, name):
        self.answer(200, self.server.execs[name])

    def start_exec(self, name):
        job = self.server.execs[name]
        self.hijack()
        argv = [*SYSTEM]
        for mount in sorted(job["Mounts"], key=lambda mount: mount["Target"].count("/")):
            if mount["Type"] == "volume":
                argv += ["--tmpfs", mount["Target"]]
            else:
                read_only = mount["ReadOnly"] and mount["Source"] != os.devnull
                argv += [
                    "--ro-bind" if read_only else "--dev-bind",
                    mount["Source"],
                    mount["Target"],
                ]
        env = {"PATH": "/usr/bin:/bin", **dict(entry.split("=", 1) for entry in job["Env"])}
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen([*argv, *job["Cmd"]], env=env, bufsize=0, **pipes) as process:
            threading.Thread(target=self.feed, args=(process.stdin,), daemon=True).start()
            errors = threading.Thread(target=self.frame, args=(2, process.stderr))
            errors.start()
            self.frame(1, process.stdout)
            errors.join()
        job.update(Running=False, ExitCode=process.returncode)

    def feed(self, stdin):
        with suppress(OSError, ValueError), stdin:
            while data := self.connection.recv(4096):
                stdin.write(data)

    def frame(self, kind, stream):
        while data := stream.read(4096):
            with suppress(OSError):
                self.connection.sendall(struct.pack(">BxxxL", kind, len(data)) + data)
