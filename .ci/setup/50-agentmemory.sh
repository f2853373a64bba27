# agentmemory's published hooks and MCP server, which the tests point at aml serve. Only the package is unpacked:
# of its dependencies these scripts need just one.
folder="$AML_TEST_TOOLS/agentmemory"
wanted="@agentmemory/agentmemory@0.9.29 picocolors@1.1.1"
unpack() { mkdir -p "$2" && (cd "$2" && tar xzf "$(npm pack --silent "$1")" --strip-components=1); }
if [ "$(cat "$folder/installed" 2>/dev/null)" != "$wanted" ]; then
  rm -rf "$folder"
  unpack "${wanted% *}" "$folder"
  unpack "${wanted#* }" "$folder/node_modules/picocolors"
  echo "$wanted" >"$folder/installed"
fi
