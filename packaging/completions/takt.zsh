#compdef takt
# Completes takt's command line in Zsh. takt itself knows the words.

local -a answer candidates
answer=("${(@f)$(${~words[1]} --complete "${(@)words[2,CURRENT]}" 2>/dev/null)}")
case $answer[1] in
words)
    candidates=("${(@)answer[2,-1]/$'\t'/:}")
    _describe takt candidates
    ;;
command*)
    local skipped=$((${answer[1]#command } + 1))
    shift $skipped words
    ((CURRENT -= skipped))
    _normal
    ;;
*)
    compset -P '--*='
    _files
    ;;
esac
