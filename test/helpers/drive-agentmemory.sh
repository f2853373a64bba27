# Runs agentmemory's own hooks and MCP server against aml serve. Meant for a private network namespace.
# usage: drive-agentmemory.sh AML PACKAGE, from a project's folder, with the MCP requests on standard input
set -eu
aml=$1 package=$2
ip link set lo up
node "$aml" serve start </dev/null >&2
trap 'node "$aml" serve stop >&2' EXIT
hook() { printf '{"session_id":"%s"%s}' "$2" "${3:-}" | node "$package/plugin/scripts/$1.mjs"; }

hook session-start first >&2
hook prompt-submit first ',"prompt":"Add rate limiting to the login route"'
hook post-tool-use first ',"tool_name":"Edit","tool_input":{"file_path":"'"$PWD"'/login.ts"},"tool_response":"ok"'
hook post-tool-failure first ',"tool_name":"Bash","tool_input":{"command":"npm test"},"error":"E_LIMITER is not defined"'
hook stop first
hook session-start second >"$HOME/context.txt"
hook pre-tool-use second ',"tool_name":"Read","tool_input":{"file_path":"'"$PWD"'/login.ts"}' >"$HOME/enriched.txt"

# One process for each request, held open until it has answered.
while read -r request; do
  : >"$HOME/reply"
  { printf '%s\n' "$request"; for _ in $(seq 200); do [ -s "$HOME/reply" ] || sleep 0.1; done; } |
    node "$package/dist/standalone.mjs" >"$HOME/reply"
  cat "$HOME/reply"
done
