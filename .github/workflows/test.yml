name: Test

on:
  pull_request:
  push:
    branches: [main]

permissions: {}

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        node: [20, 24]
    runs-on: ${{ matrix.os }}
    # Some tests need a POSIX shell. The smoke job is what Windows must pass.
    continue-on-error: ${{ matrix.os == 'windows-latest' }}
    timeout-minutes: 30
    permissions:
      contents: read
    env:
      ASTRO_TELEMETRY_DISABLED: "1"
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: ${{ matrix.node }}
      # The runners have Chrome, but only Linux has it on PATH, where the browser tests look.
      - if: runner.os == 'Windows'
        shell: pwsh
        run: Add-Content $env:GITHUB_PATH "$env:ProgramFiles\Google\Chrome\Application"
      - if: runner.os == 'macOS'
        run: |
          printf '#!/bin/sh\nexec "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" "$@"\n' > "$RUNNER_TEMP/google-chrome"
          chmod +x "$RUNNER_TEMP/google-chrome"
          echo "$RUNNER_TEMP" >> "$GITHUB_PATH"
      - run: npm ci --ignore-scripts --loglevel=error
      - run: npm run lint
      - run: npm run typecheck
      - run: npm test
      - if: runner.os == 'Linux' && matrix.node == 24
        run: bash .ci/agents/run

  smoke:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 10
    permissions:
      contents: read
    env:
      ASTRO_TELEMETRY_DISABLED: "1"
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 22
      - run: npm ci --ignore-scripts --loglevel=error
      - run: npm run build
      - run: node .ci/smoke.mjs

  # The package bundles its libraries, so development dependencies reach users too.
  audit:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: npm audit --package-lock-only --audit-level=high
