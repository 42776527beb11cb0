"""The key and the address by which a generator reaches its server."""

from __future__ import annotations

import re
from pathlib import Path
from urllib.parse import urlsplit

from covergen_core.api import Check
from covergen_core.execution.environment.api_keys import values_of
from covergen_core.execution.environment.secrets import Redactor


class Key:
    def __init__(self, variable: str, folder: Path, block: str) -> None:
        self._variable, self._block = variable, block
        self.value = next(iter(values_of(variable, folder)), "")
        self.redact = Redactor({"API_KEY": self.value})
        self.fix = f"Put a valid key in {variable}, in the environment or in {folder / '.env'}."

    def check(self, name: str) -> Check:
        if not self.value and not re.fullmatch(r"[A-Za-z_]\w{0,39}", self._variable):
            # It is not shown, since it may be the key itself.
            fix = "Write the variable's name there, and the key in that variable."
            return Check(name, False, f"{self._block}.api_key_env is not a variable's name", fix)
        if not self.value:
            return Check(name, False, f"{self._variable} is not set", self.fix)
        if not re.fullmatch(r"[!-~]+", self.value):
            problem = f"{self._variable} holds a space or a character that no key has"
            return Check(name, False, problem, self.fix)
        return Check(name, True, f"{self._variable} is set")


def check_address(name: str, address: str, block: str) -> Check:
    try:
        parts = urlsplit(address)
        sound = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        sound = False
    if sound and not re.search(r"\s", address):
        return Check(name, True, shown(address))
    problem = f"'{shown(address)}' is not an http or https address"
    return Check(name, False, problem, f"Correct {block}.base_url.")


def shown(address: str) -> str:
    """Without a password or a query, either of which may be secret."""
    return re.sub(r"(?<=//)[^/]*@|\?.*", "", address)
