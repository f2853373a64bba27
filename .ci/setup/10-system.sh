# Programs that tests drive, as command:package.
missing=()
for pair in tmux:tmux unshare:util-linux ip:iproute2 pgrep:procps git:git curl:curl zsh:zsh fish:fish; do
  command -v "${pair%%:*}" >/dev/null || missing+=("${pair##*:}")
done
if ((${#missing[@]})); then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}" >/dev/null
fi
