# Completes glspy's commands, options and their values from its own help. zsh can load this after bashcompinit.

_glspy_terms() {
    "$@" 2>/dev/null | awk '/^  [a-z]/ {print $1}'
}

_glspy() {
    local glspy=${COMP_WORDS[0]/#\~/$HOME} word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} choices i
    for ((i = 2; i < COMP_CWORD; i++)); do
        if [[ ${COMP_WORDS[i]} == -- ]]; then
            ((i == COMP_CWORD - 1)) && mapfile -t COMPREPLY < <(compgen -c -- "$word")
            return 0
        fi
    done
    if ((COMP_CWORD == 1)); then
        choices="help $(_glspy_terms "$glspy" --help)"
    elif [[ ${COMP_WORDS[1]} == help ]]; then
        choices="variables overrides $(_glspy_terms "$glspy" --help)"
    elif [[ $previous == --override ]]; then
        choices=$(_glspy_terms "$glspy" help overrides)
    elif [[ $word == -* ]]; then
        choices="--help $("$glspy" help "${COMP_WORDS[1]}" 2>/dev/null | grep -oE '^  (-., |    )--[a-z-]+' | cut -c7-)"
    else
        # A value that the help gives as a|b|c.
        choices=$("$glspy" help "${COMP_WORDS[1]}" 2>/dev/null |
            awk -v option="$previous" '{sub(/^  -., /, "")} $1 == option && $2 ~ /\|/ {print $2}' | tr '|' '\n' |
            grep -x '[a-z0-9-]*')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _glspy glspy
