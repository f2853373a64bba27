#!/bin/sh
# Fresh copies of the real clients, which the tests run against loopback mocks.
set -eu
folder="$AML_TEST_TOOLS/clients"
packages="@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0"
packages="$packages opencode-$(node -p '`${process.platform}-${process.arch}`')@1.19.6"
[ "$(cat "$folder/installed" 2>/dev/null)" = "$packages" ] && exit 0
mkdir -p "$folder"
# shellcheck disable=SC2086
npm install --prefix "$folder" --no-audit --no-fund --ignore-scripts --loglevel error $packages
echo "$packages" >"$folder/installed"
