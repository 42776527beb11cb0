# The tests on Linux, and the support matrix where a developer's machine cannot prove it.
name: ci
on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install actionlint and the sandbox
        run: |
          go install github.com/rhysd/actionlint/cmd/actionlint@latest
          echo "$(go env GOPATH)/bin" >>"$GITHUB_PATH"
          bash action/sandbox.sh
      - run: .ci/run

  matrix:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: macos-latest, sandbox: local}
          - {os: ubuntu-latest, sandbox: docker}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - uses: ruby/setup-ruby@v1
        with:
          ruby-version: "3.3"
      - name: Install covergen and the toolchains
        run: |
          gem install rspec minitest rake simplecov
          rustup component add llvm-tools
          python -m pip install '.[dev]'
      - name: Run the conformance kit
        env:
          SANDBOX: ${{ matrix.sandbox }}
        run: covergen matrix --sandbox "$SANDBOX" --write SUPPORT_MATRIX.md
      # A cell stays "unproven" until someone commits this page.
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: matrix-${{ matrix.os }}-${{ matrix.sandbox }}
          path: SUPPORT_MATRIX.md
