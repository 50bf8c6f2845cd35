# Builds wheels on request, and publishes nothing. It has not been run yet.
name: wheels
on: workflow_dispatch
permissions:
  contents: read

jobs:
  notices:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: for system in musl windows; do scripts/notices "$system" "build/notices/$system"; done
      - uses: actions/upload-artifact@v4
        with:
          name: notices
          path: build/notices

  cibuildwheel:
    needs: notices
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: notices
          path: build/notices
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python -m pip install cibuildwheel==4.4.0
      - run: python -m cibuildwheel --output-dir dist
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-${{ matrix.os }}
          path: dist

  manylinux:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: scripts/wheel
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-manylinux
          path: dist
