# The tests try the same few histories on every push. This tries new ones each night.
name: Hidden stays hidden

on:
  schedule:
    - cron: "23 3 * * *"
  workflow_dispatch:
    inputs:
      seed:
        description: The seed of a run to repeat. Empty takes a new one.

permissions: {}

concurrency:
  group: hidden

jobs:
  search:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    permissions:
      contents: read
    env:
      ASTRO_TELEMETRY_DISABLED: "1"
      HIDDEN_RUNS: "24"
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 24
      - run: npm ci --ignore-scripts --loglevel=error
      - run: npm run build
      - name: Search random histories
        env:
          SEED: ${{ inputs.seed }}
        run: |
          export HIDDEN_SEED="${SEED:-$(shuf -i 1-2147483647 -n 1)}"
          echo "To repeat this run: HIDDEN_SEED=$HIDDEN_SEED HIDDEN_RUNS=$HIDDEN_RUNS npx vitest run test/hidden/promises" |
            tee -a "$GITHUB_STEP_SUMMARY"
          npx vitest run test/hidden/promises
