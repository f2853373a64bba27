// Each script only asks aml, which answers with a line for each candidate: the value, a tab and its description.

const BASH = `# bash completion for aml. To use it: source <(aml completions bash)
_aml() {
  local value rest
  COMPREPLY=()
  while IFS=$'\\t' read -r value rest; do
    printf -v value %q "$value"
    COMPREPLY+=("$value")
  done < <(aml completions bash --for -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _aml aml`;

const ZSH = `#compdef aml
# zsh completion for aml. To use it: source <(aml completions zsh)
_aml() {
  local line
  local -a candidates
  for line in \${(f)"$(aml completions zsh --for -- "\${(@Q)words[2,CURRENT]}" 2>/dev/null)"}; do
    candidates+=("\${\${line%%$'\\t'*}//:/\\\\:}:\${line#*$'\\t'}")
  done
  if (( $#candidates )); then _describe -V aml candidates; else _files; fi
}
if [[ $funcstack[1] == _aml ]]; then _aml "$@"; else compdef _aml aml; fi`;

const FISH = `# fish completion for aml. To use it: aml completions fish | source
function __aml_complete
    set -l words (commandline -opc)
    set -l partial (commandline -ct)
    set -e words[1]
    set -l candidates (aml completions fish --for -- $words "$partial" 2>/dev/null)
    if set -q candidates[1]
        printf '%s\\n' $candidates
    else
        __fish_complete_path "$partial"
    end
end
complete -c aml -f -k -a '(__aml_complete)'`;

export const SCRIPTS = { bash: BASH, zsh: ZSH, fish: FISH };
