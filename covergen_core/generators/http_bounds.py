"""Stops reading a response that is too large or too late. It imports httpx2, which is slow."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import httpx2

from covergen_core.generators import bounds

_CONNECT_SECONDS = 10


def client_options(timeout_ms: int) -> dict[str, Any]:
    """For a client whose requests are sent from `bounds.within`."""
    seconds = timeout_ms / 1000 + 1  # The deadline comes first, and this frees its thread.
    return {
        "timeout": httpx2.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS)),
        "event_hooks": {"response": [_bound]},
    }


def _bound(response: httpx2.Response) -> None:
    """The body is unpacked here, so that the limit is on its real size."""
    packed = httpx2.Response(response.status_code, headers=response.headers, stream=response.stream)
    response.headers.pop("content-encoding", None)
    response.stream = _BoundedStream(packed)


class _BoundedStream(httpx2.SyncByteStream):
    def __init__(self, packed: httpx2.Response) -> None:
        self._packed = packed

    def __iter__(self) -> Iterator[bytes]:
        size = 0
        for chunk in self._packed.iter_bytes():
            size += len(chunk)
            if size > bounds.LARGEST_ANSWER:
                self.close()
                raise bounds.too_large("The server's answer", bounds.LARGEST_ANSWER)
            if bounds.is_abandoned():
                self.close()  # Hanging up stops the model, and its bill.
                raise httpx2.ReadTimeout("The deadline has passed.")
            yield chunk

    def close(self) -> None:
        self._packed.close()
