generator: command
command: {argv: [sh, ../replies/reply.sh]}
replay: {dir: ../recording}
gate: {k: 1, confirm_runs: 0, max_repair_rounds: 0, gain: line_or_branch}
mutation: {max_mutants: 2}
repos:
  - name: shop
    runner: pytest
    sources: [shop.py]
    jobs: 1
    pytest: {command: [python, -m, pytest]}
