"""The keys of covergen.yaml. Descriptions here become the JSON Schema and the reference page."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.fields import FieldInfo

Gain = Literal["line", "line_or_branch", "optional"]
FindingKind = Literal[
    "bad_test", "weakened", "weak_test", "unproven", "uncovered", "unchecked", "behaviour"
]
Effort = Literal["low", "medium", "high", "xhigh", "max"]
Thinking = Literal["adaptive", "disabled"]
Argv = Annotated[list[str], "argv"]


class Block(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, use_attribute_docstrings=True, allow_inf_nan=False
    )


class GateSettings(Block):
    k: int = Field(3, ge=1)
    """Passes in a row that admit a test."""
    confirm_runs: int = Field(10, ge=0)
    """Further runs of all survivors together, in other orders and processes."""
    gain: Gain = "line"
    """What a test must add to the suite's coverage."""
    timeout_ms: int = Field(300_000, gt=0)
    """The longest that one run of a candidate may take. If unset, the suite's time sets less."""
    baseline_timeout_ms: int = Field(1_800_000, gt=0)
    """The longest that one run of the whole suite may take."""
    max_repair_rounds: int = Field(3, ge=0)
    """How often a rejected candidate goes back to the generator."""
    strengthen_rounds: int = Field(1, ge=0)
    """Further replies asked of a model for an accepted test that missed bugs."""


class MutationSettings(Block):
    enabled: bool = True
    """Whether to plant bugs. Without them, rules about the assertions' shape stand in."""
    max_mutants: int = Field(5, ge=1)
    """Bugs to try in each function. More are tried before a test is called weak."""
    min_killed: int = Field(1, ge=0)
    """Bugs that a test must catch."""
    min_killed_ratio: float = Field(0, ge=0, le=1)
    """The share of the bugs tried that a test must catch."""
    timeout_ms: int = Field(300_000, gt=0)
    """The longest that a run with a mutant may take. The unmutated run sets a shorter limit."""


class CheckSettings(Block):
    fail_on: list[FindingKind] = []
    """Kinds of finding that block, besides `bad_test` and `weakened`."""
    ignore: list[str] = []
    """The ids of planted bugs that are never to be shown."""
    unchecked: bool = True
    """Plant bugs on the changed lines, to find those that no test checks."""
    behaviour: bool = True
    """Call the old and the new version of each edited function, to find where they differ."""


class SegmentSettings(Block):
    max_lines: int = Field(50, ge=1)
    """The most lines in one target. If unset, a model gets up to 200, so a function stays whole."""
    max_per_file: int = Field(8, ge=1)
    """The most targets taken from one file in one run, for a generator that reads prompts."""


class SweepSettings(Block):
    max_tokens_per_run: int = Field(0, ge=0)
    """No new request starts after this many tokens. 0 is no limit."""
    max_minutes: float = Field(300, ge=0)
    """No new work starts after this long. 0 is no limit."""
    pr_max_lines: int = Field(600, ge=0)
    """Added lines at which a draft is split. 0 is no limit."""
    pr_max_lines_per_file: int = Field(500, ge=0)
    """The most lines that one sweep adds to one spec. 0 is no limit."""
    reverify_max_commits: int = Field(200, ge=0)
    """Run the tests again on a default branch that moved by up to this many commits."""
    max_open_prs: int = Field(5, ge=0)
    """The most covergen drafts open at once in a repository. 0 is no limit."""
    labels: list[str] = []
    """Labels for each draft."""
    commit_message: str | None = None
    """The message of each draft's commit."""


class ClaudeCodeSettings(Block):
    binary: str = "claude"
    """The Claude Code program."""
    concurrency: int = Field(1, ge=1)
    """Requests under way at once."""
    max_tokens_per_sweep: int = Field(2_000_000, ge=0)
    """The token ceiling with this generator. 0 is no limit."""
    timeout_ms: int = Field(600_000, gt=0)
    """The longest that one request may take."""
    project_settings: Literal["use", "ignore"] | None = None
    """Whether to follow an address or a key helper in the project's `.claude/settings.json`."""
    effort: Effort | None = None
    """How hard the model works. Default: as in your Claude Code."""
    thinking: Thinking | None = None
    """Whether the model may think before it replies. Default: the model's own."""
    thinking_tokens: int | None = Field(None, ge=1024)
    """A fixed budget for thinking, for models that take one. It beats `thinking`."""


class AnthropicSettings(Block):
    provider: Literal["anthropic", "bedrock", "bedrock-mantle", "vertex"] = "anthropic"
    """Who serves the model."""
    region: str | None = None
    """The region on Bedrock or Vertex. Default: `AWS_REGION` or `CLOUD_ML_REGION`."""
    project: str | None = None
    """The Google Cloud project on Vertex. Default: `ANTHROPIC_VERTEX_PROJECT_ID`."""
    api_key_env: str = "ANTHROPIC_API_KEY"
    """The variable that holds the key, in the environment or in a `.env` beside the config."""
    base_url: str | None = None
    """Another address for the API."""
    generator_model: str = "claude-opus-5-6"
    """The model that writes the first reply."""
    repair_model: str = "claude-sonnet-5-6"
    """The model that repairs."""
    max_tokens: int = Field(16_384, gt=0)
    """The longest reply, adaptive thinking included."""
    concurrency: int = Field(4, ge=1)
    """Requests under way at once."""
    timeout_ms: int = Field(600_000, gt=0)
    """The longest that one request may take."""
    effort: Effort | None = None
    """How hard the model works. Default: the model's own."""
    thinking: Thinking | None = None
    """Whether the model may think before it replies. Default: the model's own."""
    thinking_tokens: int | None = Field(None, ge=1024)
    """A fixed budget for thinking, on top of `max_tokens`. It beats `thinking`."""


class OpenAICompatibleSettings(Block):
    base_url: str | None = None
    """The server's address, up to and including `/v1`."""
    model: str | None = None
    """The model's name on that server."""
    api_key_env: str | None = None
    """The variable that holds the key, if the server wants one."""
    timeout_ms: int = Field(600_000, gt=0)
    """The longest that one request may take."""
    max_tokens: int = Field(16_384, gt=0)
    """The longest reply."""
    concurrency: int = Field(1, ge=1)
    """Requests under way at once."""
    seed: int | None = None
    """The sampling seed."""
    effort: str | None = None
    """Sent as `reasoning_effort`, such as `none`, `low` or `high`."""


class CommandSettings(Block):
    argv: Argv = []
    """The program that answers each request, run in the config's folder."""
    timeout_ms: int = Field(1_800_000, gt=0)
    """The longest that one request may take."""


class ReplaySettings(Block):
    dir: str | None = None
    """The folder of recorded replies."""


class DockerSettings(Block):
    image: str | None = None
    """The image that holds the toolchain and the project's dependencies."""


class Price(Block):
    input: float = Field(ge=0)
    """Dollars for a million input tokens."""
    output: float = Field(ge=0)
    """Dollars for a million output tokens."""
    cache_read: float | None = None
    """Dollars for a million tokens read from the cache. Default: a tenth of `input`."""
    cache_write: float | None = None
    """Dollars for a million tokens written to the cache. Default: 1.25 times `input`."""


class RepoConfig(Block):
    """One package. Once loaded, `root` is absolute, and `gate` and `mutation` are complete."""

    name: str = ""
    """What `--repo` calls it. Default: the name of its folder."""
    root: Path = Path()
    """The top of the repository, relative to the config file."""
    runner: str | None = None
    """The test runner. Default: detected."""
    cwd: str = "."
    """The package's folder inside the root."""
    sources: list[str] = []
    """Globs for the sources, relative to `cwd`. Default: detected. Specs are never sources."""
    exclude: list[str] = []
    """Globs for files that are not sources."""
    spec_template: str | None = None
    """Where a spec goes, with `{dir}`, `{dir_sans_src}`, `{dir_sans_app}`, `{base}`, `{ext}`."""
    idiom_pack: str | None = None
    """A Markdown file to use in place of the runner's own pack."""
    command_prefix: Argv = []
    """Arguments that wrap every runner command."""
    validate_commands: list[Argv] = Field([], alias="validate")
    """Checks that a test must pass. `{files}` and `{folders}` stand for the changed specs."""
    disable_rules: list[str] = []
    """Static rules to turn off."""
    allow_no_mutants: bool = False
    """Accept a test whose lines give no bug to plant."""
    network: bool = False
    """Let the suite reach services outside the sandbox."""
    allow_sockets: list[str] = []
    """Host sockets that the sandbox shows."""
    env: dict[str, str] = {}
    """Variables for the runner."""
    env_file: str | None = None
    """A file of variables for the runner, relative to the config file."""
    pass_env: list[str] = []
    """Names of covergen's own variables that the runner gets too."""
    copy_ignored: list[str] = []
    """Globs for other git-ignored files that the suite needs."""
    workspace: Literal["copy", "in-place"] = "copy"
    """`in-place` is for a prefix that sees only the real tree."""
    container_root: str | None = None
    """Where that prefix sees the root."""
    sweep: bool = True
    """Whether `sweep --all` takes this repo."""
    generator: str | None = None
    """The generator for this repo."""
    language: str | None = None
    """The language, where it is not the runner's usual one."""
    jobs: int | None = Field(None, ge=1)
    """Workspaces that gate at once. Default: one a core, or one for a suite that uses services."""
    pr_max_lines_per_file: int | None = Field(None, ge=0)
    """Overrides `sweep.pr_max_lines_per_file`."""
    gate: GateSettings = GateSettings()
    """Overrides of the top-level `gate`."""
    mutation: MutationSettings = MutationSettings()
    """Overrides of the top-level `mutation`."""
    check: CheckSettings = CheckSettings()
    """Overrides of the top-level `check`."""
    setup: list[Argv] = []
    """Commands run once in each worker before its tests. They get `COVERGEN_WORKER`."""
    teardown: list[Argv] = []
    """Commands run once in each worker at the end."""
    install: list[Argv] = []
    """Commands that install the dependencies in a cluster worker's own checkout."""
    runner_options: dict[str, Any] = {}
    """The block named after the runner, once loaded."""


class Config(Block):
    version: Literal[1] = 1
    """The format of this file."""
    generator: str = "claude-code"
    """What proposes tests. With no config file it is `probe`."""
    probe_first: bool = False
    """Run `probe` before the generator, so that tokens go only to what it cannot reach."""
    claude_code: ClaudeCodeSettings = ClaudeCodeSettings()
    """The `claude-code` generator."""
    anthropic: AnthropicSettings = AnthropicSettings()
    """The `api` generator."""
    openai_compatible: OpenAICompatibleSettings = OpenAICompatibleSettings()
    """The `openai-compatible` generator."""
    command: CommandSettings = CommandSettings()
    """The `command` generator."""
    replay: ReplaySettings = ReplaySettings()
    """The `replay` generator."""
    price_per_mtok: dict[str, Price] = {}
    """Prices by model. A model with none is reported as unpriced."""
    sandbox: str = "auto"
    """`auto`, `local`, `bubblewrap`, `docker`, or a plugin's name."""
    docker: DockerSettings = DockerSettings()
    """The `docker` sandbox."""
    gate: GateSettings = GateSettings()
    """What a test must do to be kept."""
    mutation: MutationSettings = MutationSettings()
    """The bugs that the gate plants."""
    check: CheckSettings = CheckSettings()
    """What `check` blocks on, and what it leaves out."""
    segments: SegmentSettings = SegmentSettings()
    """How sources are cut into targets."""
    sweep: SweepSettings = SweepSettings()
    """The budgets and drafts of `sweep`."""
    state_dir: str = ".covergen"
    """Where caches, journals and the last report go, under each repo's root."""
    refresh_base: bool = True
    """Before an unattended sweep, fast-forward a clean checkout."""
    repos: list[RepoConfig] = []
    """The packages to test."""
    folder: Path = Path()
    """The config file's folder, once loaded."""
    file: Path | None = None
    """The config file, once loaded. None where there is none."""
    generator_options: dict[str, dict[str, Any]] = {}
    """The blocks named after other plugins' generators, by generator, once loaded."""


LOADED_ONLY = frozenset(["folder", "file", "generator_options", "runner_options"])


def user_fields(block: type[BaseModel]) -> dict[str, FieldInfo]:
    """The keys that a user may write in a block."""
    return {
        field.alias or name: field
        for name, field in block.model_fields.items()
        if name not in LOADED_ONLY
    }


def block_name(plugin: str) -> str:
    """The key of the block that belongs to a runner or a generator."""
    return plugin.replace("-", "_")
