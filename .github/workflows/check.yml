name: Check

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm ci
      - run: npm run lint && npm run typecheck && npm run unused
      - run: npm test
        env:
          # Tests then skip what needs the real clients and models, which .ci/run installs.
          CI: "false"

  # The tests need a POSIX shell, so the other systems get the installed package and a first day's commands.
  install:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
        node: [22, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      - run: npm ci && npm pack && npm install --global ./aml-*.tgz
      - name: Search, hooks and the model
        run: |
          aml demo
          aml store 'Deploy on Fridays 周五部署' --pin
          aml search 部署 | grep Fridays
          echo '{}' | aml hook claude SessionStart | grep Fridays
          aml embed
          aml search 星期五上线 --mode semantic | grep Fridays
      - name: Settings and the schedule
        run: |
          aml install claude
          aml schedule on
          aml consolidate
          aml doctor
          aml schedule off
          aml uninstall claude
