# Copy to .github/workflows/poch.yml. The adapter's command or URL comes from poch.toml.
name: Poch conformance

on:
  push:
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash  # so that a pipe fails if any command in it does

env:
  # ./path in your repository (without ./ pip looks for a package of that name), or git+URL@COMMIT.
  # Pin it: a later suite may find more.
  POCH_SUITE: git+https://example.com/poch-conformance.git@COMMIT

jobs:
  poch:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      # Set up your toolchain and build the adapter here.
      - name: Install the suite
        run: python -m pip install "$POCH_SUITE"
      # For a server, start it first, with a step such as:
      #   - run: node server.js & curl --silent --retry 10 --retry-connrefused localhost:8000
      # For a log, make a new one first, with a step such as:
      #   - run: ./play-many-games | python3 log_to_records.py > games.jsonl
      # and run this in the place of `poch check`:
      #   poch audit games.jsonl --junit poch.xml --html poch.html
      - name: Check the engine
        run: poch check --junit poch.xml --html poch.html
      - name: Keep the reports and the failing games
        if: always()
        uses: actions/upload-artifact@v7
        with:
          name: poch
          path: |
            poch.xml
            poch.html
            poch-failures/
