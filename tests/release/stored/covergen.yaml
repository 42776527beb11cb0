# Settings for covergen. Paths are relative to this file.
# `covergen preflight --all` checks them, and `covergen run` writes tests.

# What proposes tests:
#   probe              free and offline: it calls the code and records what it does
#   claude-code        Claude, through the `claude` program and its login
#   api                Claude, through the key in ANTHROPIC_API_KEY
#   openai-compatible  any server with that API, a local one too
#   command            a program of your own
generator: probe

# What a test must do to be kept. These are the defaults.
# gate:
#   k: 3  # passes in a row
#   gain: line  # or line_or_branch, or optional
# mutation:
#   max_mutants: 5  # bugs planted in each function
#   min_killed: 1  # bugs that a test must catch

repos:
  - name: shop
    root: .
    runner: pytest
    sources: ["*.py"]
