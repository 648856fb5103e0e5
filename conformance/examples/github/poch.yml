# Copy to .github/workflows/poch.yml. The adapter's command comes from poch.toml.
name: Poch conformance

on:
  push:
  pull_request:

permissions:
  contents: read

env:
  # A path in your repository, or git+URL@COMMIT. Pin it: a later suite may find more.
  POCH_SUITE: git+https://example.com/poch-conformance.git@COMMIT

jobs:
  poch:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # Set up your toolchain and build the adapter here.
      - name: Install the suite
        run: python -m pip install "$POCH_SUITE"
      - name: Check the engine
        run: poch check --junit poch.xml --html poch.html
      - name: Keep the reports and the failing games
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: poch
          path: |
            poch.xml
            poch.html
            poch-failures/
