# shellcheck shell=bash
# Completes takt's command line in Bash. takt itself knows the words.

_takt() {
    local -a answer
    mapfile -t answer < <("$1" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
    COMPREPLY=()
    case ${answer[0]:-} in
    words)
        answer=("${answer[@]:1}")
        COMPREPLY=("${answer[@]%%$'\t'*}")
        ;;
    command*)
        local start=$((${answer[0]#command } + 1))
        if declare -F _command_offset >/dev/null; then
            _command_offset "$start"
        elif ((start == COMP_CWORD)); then
            mapfile -t COMPREPLY < <(compgen -c -- "$2")
        fi
        ;;
    esac
}

complete -o default -F _takt takt
