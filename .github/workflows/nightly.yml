# Each night: seeded campaigns in shards, and the fuzz targets. The `report` job merges them, and
# fails on a new finding or a missing shard. Findings and corpora live in the cache between nights.
name: Nightly

on:
  schedule:
    - cron: "23 1 * * *"
  workflow_dispatch:
    inputs:
      minutes:
        description: How long each shard and each fuzz target runs, up to 300
        type: number
        default: 60

permissions:
  contents: read

concurrency: nightly

env:
  MINUTES: ${{ inputs.minutes || 60 }}

jobs:
  # Every other job gets the same command and the same known findings.
  prepare:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable && cargo install --locked --path . --root kit
      - uses: actions/cache/restore@v6
        with:
          path: report
          key: findings-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: findings-
      - run: mkdir -p report && tar -czf kit.tar.gz -C kit bin -C .. report
      - uses: actions/upload-artifact@v7
        with:
          name: kit
          path: kit.tar.gz
          overwrite: true

  shard:
    needs: prepare
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        target: [Gen9, XeHPC]
        shard: [0/3, 1/3, 2/3]
    env:
      TARGET: ${{ matrix.target }}
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: kit
      - run: tar -xzf kit.tar.gz
      # Exit 1 is for findings, which are the report's to judge.
      - run: >-
          bin/lanediff fuzz --pass all --target "$TARGET" --time "${MINUTES}m"
          --seed "$GITHUB_RUN_ID" --shard "$SHARD" --known report --out runs || [ $? = 1 ]
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: runs-shard-${{ strategy.job-index }}
          path: runs
          overwrite: true

  libfuzzer:
    needs: prepare
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        target: [all, collapse, constants, memops, simdcf, simdcf-late, simplify]
        tests: [pass]
        include:
          - { target: parse, tests: parser }
          - { target: trace, tests: parser }
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: kit
      - run: tar -xzf kit.tar.gz && rustup update stable && cargo install --locked cargo-fuzz
      - uses: actions/cache/restore@v6
        with:
          path: fuzz/corpus/${{ matrix.target }}
          key: corpus-${{ matrix.target }}.${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: corpus-${{ matrix.target }}.
      - id: fuzz
        run: cargo fuzz run "$TARGET" -- -max_total_time=$((MINUTES * 60)) -timeout=60
        continue-on-error: ${{ matrix.tests == 'pass' }}
      - name: Make findings of its artifacts, and fail if they give none
        if: steps.fuzz.outcome == 'failure'
        run: >-
          bin/lanediff fuzz --pass "$TARGET" --known report --out runs --json
          --artifact "fuzz/artifacts/$TARGET"/* | jq -e '.failed > 0'
      - if: steps.fuzz.outcome == 'success'
        run: cargo fuzz cmin "$TARGET"
      - uses: actions/cache/save@v6
        if: always()
        with:
          path: fuzz/corpus/${{ matrix.target }}
          key: corpus-${{ matrix.target }}.${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v7
        if: always() && steps.fuzz.outcome == 'failure'
        with:
          name: runs-libfuzzer-${{ matrix.target }}
          path: |
            runs
            fuzz/artifacts
          overwrite: true

  report:
    needs: [prepare, shard, libfuzzer]
    if: ${{ !cancelled() && needs.prepare.result == 'success' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: kit
      - run: tar -xzf kit.tar.gz bin
      - uses: actions/download-artifact@v8
        with:
          pattern: runs-*
          path: runs
      - run: bin/lanediff report runs --out report
      - name: Show the new findings
        if: always()
        run: find report -mindepth 2 -maxdepth 2 -name report.md -exec cat {} + >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: report
          path: report
          overwrite: true
      - uses: actions/cache/save@v6
        if: always() && hashFiles('report/report.json') != ''
        with:
          path: report
          key: findings-${{ github.run_id }}-${{ github.run_attempt }}
