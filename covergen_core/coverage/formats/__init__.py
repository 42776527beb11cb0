"""Coverage files of every format that covergen reads. The content tells which, never the name."""

from covergen_core.coverage.formats.reading import load_report, read_report

__all__ = ["load_report", "read_report"]
