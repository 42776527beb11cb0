import logging
import time

from covergen_core.cli import progress

log = logging.getLogger("covergen_core.work")


def test_a_minor_step_is_told_only_to_break_a_silence(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_SILENCE_SECONDS", 0.05)
    said, deadline = "", time.monotonic() + 30

    with progress.showing_progress("info"):
        log.info("measuring")
        log.info("case 2 of 3", extra={"minor": True})
        while "case 2" not in said and time.monotonic() < deadline:
            time.sleep(0.01)
            said += capsys.readouterr().err

    told = next(line for line in said.splitlines() if "case 2" in line)
    assert told.startswith("  still at work")
    assert told.endswith("at: case 2 of 3")
