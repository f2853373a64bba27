# bash completion for aml. To use it: source <(aml completions bash)
_aml() {
  local value rest
  COMPREPLY=()
  while IFS=$'\t' read -r value rest; do
    printf -v value %q "$value"
    COMPREPLY+=("$value")
  done < <(aml completions bash --for -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _aml aml
