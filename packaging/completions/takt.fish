# Completes takt's command line in fish. takt itself knows the words.

function __takt_complete
    set -l words (commandline --current-process --cut-at-cursor --tokenize)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l answer ($words[1] --complete $words[2..] "$typed" 2>/dev/null)
    switch "$answer[1]"
        case words
            string join \n -- $answer[2..]
        case 'command *'
            set -l start (math (string replace 'command ' '' -- $answer[1]) + 2)
            complete --do-complete (string join ' ' -- (string escape -- $words[$start..]) "$typed")
        case '*'
            __fish_complete_path "$typed"
    end
end

complete --command takt --no-files --arguments '(__takt_complete)'
