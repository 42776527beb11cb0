"""A real PostgreSQL server, with its data and its socket in one folder."""

import os
import shutil
import socket
import subprocess
from pathlib import Path


class Postgres:
    def __init__(self, folder):
        on_path = shutil.which("initdb")
        self.programs = Path(
            on_path or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        ).parent
        self.folder = folder
        self.user = "nobody" if os.getuid() == 0 else None  # it refuses to run as root
        if self.user:
            shutil.chown(folder, self.user)
            folder.chmod(0o755)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.call("initdb", "--no-sync", "--no-locale", "-A", "trust", "-U", "app")
        options = f"-F -h 127.0.0.1 -p {self.port} -k {folder}"
        self.call("pg_ctl", "start", "-l", "log", "-o", options)

    def call(self, program, *args, check=True):
        argv = [self.programs / program, "-D", "data", *args]
        subprocess.run(argv, cwd=self.folder, user=self.user, check=check, capture_output=True)

    def stop(self):
        self.call("pg_ctl", "stop", "-m", "immediate", check=False)

    def env(self, host):
        return {"PGHOST": host, "PGPORT": str(self.port), "PGUSER": "app", "PGDATABASE": "postgres"}
