"""Tells secrets from other files and values, and removes them from text."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from urllib.parse import quote, unquote

SAMPLE_ENDINGS = ("example", "sample", "template", "dist")
_SECRET_FILE = re.compile(
    rf"\.env(?!.*\.({'|'.join(SAMPLE_ENDINGS)})$)([.-].*|rc)?|.+\.env"
    r"|\.(netrc|pgpass|git-credentials)|id_(rsa|dsa|ecdsa|ed25519)"
)
_SECRET_IF_IGNORED = re.compile(r"\.?(secrets?|credentials?)(\..*)?", re.IGNORECASE)
_SECRET_NAME = re.compile(
    r"SECRET|TOKEN|PASSW|PASSPHRASE|CREDENTIAL|PRIVATE|APIKEY|COOKIE"
    r"|(^|_)(KEY|PASS|PWD|AUTH|PAT|SALT|DSN)S?($|_)",
    re.IGNORECASE,
)
URL_PASSWORD = re.compile(r"://[^/\s:@]*:([^\s@]+)@")
_PLACEHOLDERS = {"password", "secret", "testing", "example", "postgres", "changeme", "development"}
_PLAIN = re.compile(
    r"[~.]*/.*|[A-Za-z_./ ,:-]{1,19}|[a-z_./ ,:-]+|[\d.:]+|\w+://[\w.:-]+/?[a-z_/]*"
)


def is_secret_file(name: str, *, ignored: bool = False) -> bool:
    return bool(_SECRET_FILE.fullmatch(name) or (ignored and _SECRET_IF_IGNORED.fullmatch(name)))


def is_secret_name(name: str) -> bool:
    return _SECRET_NAME.search(name) is not None


class Redactor:
    """Replaces values with their variables' names. Words, numbers and paths would hit real code."""

    def __init__(self, variables: Mapping[str, str]) -> None:
        self._names = {
            form: name
            for name, value in variables.items()
            for secret in _secrets_in(name, value)
            for form in (secret, json.dumps(secret)[1:-1], quote(secret.encode(errors="replace")))
        }
        longest_first = sorted(self._names, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(re.escape, longest_first)) or "(?!)")

    def __call__(self, text: str) -> str:
        return self._pattern.sub(lambda found: f"[redacted {self._names[found[0]]}]", text)


def _secrets_in(name: str, value: str) -> Iterator[str]:
    for password in URL_PASSWORD.findall(value):
        yield value
        yield from filter(_could_be_secret, (password, unquote(password)))
    if _could_be_secret(value) and (
        is_secret_name(name) or (len(value) >= 8 and not _PLAIN.fullmatch(value))
    ):
        yield value
        yield from (line for line in value.splitlines() if len(line) >= 20)


def _could_be_secret(value: str) -> bool:
    return len(value) >= 6 and value.lower() not in _PLACEHOLDERS
