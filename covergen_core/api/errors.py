"""Errors that reach the user as a message, never as a traceback."""


class CovergenError(Exception):
    """Something covergen cannot do. `fix` says what the user should do next."""

    def __init__(self, problem: str, fix: str = "") -> None:
        super().__init__(problem, fix)
        self.problem = problem
        self.fix = fix

    def __str__(self) -> str:
        return f"{self.problem}\n{self.fix}" if self.fix else self.problem


class MergeError(CovergenError):
    """A candidate cannot join its spec. The message goes back to the generator."""


class GeneratorError(CovergenError):
    """A request failed. It is `fatal` when every later request would fail the same way."""

    def __init__(self, problem: str, fix: str = "", *, fatal: bool = False) -> None:
        super().__init__(problem, fix)
        self.fatal = fatal


class PromptTooLongError(GeneratorError):
    """The model cannot hold the conversation; covergen asks again with less context."""
