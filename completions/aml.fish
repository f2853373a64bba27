# fish completion for aml. To use it: aml completions fish | source
function __aml_complete
    set -l words (commandline -opc)
    set -l partial (commandline -ct)
    set -e words[1]
    set -l candidates (aml completions fish --for -- $words "$partial" 2>/dev/null)
    if set -q candidates[1]
        printf '%s\n' $candidates
    else
        __fish_complete_path "$partial"
    end
end
complete -c aml -f -k -a '(__aml_complete)'
