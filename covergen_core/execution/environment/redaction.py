"""Everything that is kept out of one repo's prompts and reports."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from covergen_core.config.schema import RepoConfig
from covergen_core.execution.environment.ignored_files import IgnoredFiles
from covergen_core.execution.environment.secrets import Redactor, is_secret_file
from covergen_core.execution.workspace.file_tree import Tree

_SETTINGS = (
    ".yml",
    ".yaml",
    ".json",
    ".toml",
    ".ini",
    ".cfg",
    ".conf",
    ".properties",
    ".key",
    ".pem",
)


class RepoRedactor(Redactor):
    """Removes secret variables, and what came from files that git ignores."""

    def __init__(
        self,
        variables: Mapping[str, str],
        tree: Tree,
        repo: RepoConfig,
        config_folder: Path,
        sources: Sequence[str],
    ) -> None:
        super().__init__(variables)
        # A test can reach a `.env` where there is no sandbox, and in place it sees every file.
        reachable = _SETTINGS if repo.workspace == "in-place" else ()
        private = {
            path
            for path in tree.left_out
            if is_secret_file(os.path.basename(path), ignored=True) or path.endswith(reachable)
        }
        if repo.env_file:
            given = os.path.relpath(config_folder / repo.env_file, tree.root)
            private |= {given} - set(tree.files)
        public = [
            path for path in tree.files if path not in tree.ignored and path not in tree.links
        ]
        endings = {os.path.splitext(path)[1] for path in sources} - {""}
        self._files = IgnoredFiles(tree.root, tree.ignored | private, public, endings)

    def __call__(self, text: str) -> str:
        """For what a command printed."""
        return self._files.redact(super().__call__(text))

    def in_code(self, text: str) -> str:
        """For a prompt or a reply, which may share an ordinary word with an ignored file."""
        return self._files.redact_credentials(super().__call__(text))

    def for_replies(self, *, converses: bool) -> Callable[[str], str]:
        """A generator that reads no prompt runs the code, so its tests hold what the code gave."""
        return self.in_code if converses else self
