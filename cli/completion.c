#include "cli/completion.h"

#include <string.h>

#include "cli/dispatch.h"

/* Offers `lead` and `length` bytes of `word`, if that continues what was typed. */
static void offer(takt_buffer *answer, const char *typed, const char *lead, const char *word,
                  size_t length, const char *help) {
    takt_buffer candidate = {0};
    takt_buffer_printf(&candidate, "%s%.*s", lead, (int)length, word);
    if (strncmp(takt_buffer_text(&candidate), typed, strlen(typed)) == 0)
        takt_buffer_printf(answer, "%s\t%s\n", takt_buffer_text(&candidate), help);
    takt_buffer_free(&candidate);
}

static void offer_commands(takt_buffer *answer, const char *typed) {
    takt_buffer_append_text(answer, "words\n");
    for (const takt_command *const *command = TAKT_COMMANDS; *command; command++)
        offer(answer, typed, "", (*command)->name, strlen((*command)->name), (*command)->summary);
    if (*typed == '-') {
        offer(answer, typed, "--help", "", 0, "list the commands");
        offer(answer, typed, "--version", "", 0, "print the version");
    }
}

static void offer_flags(takt_buffer *answer, const char *typed, const takt_command *command) {
    takt_buffer_append_text(answer, "words\n");
    takt_flag flag;
    for (size_t position = 0; takt_command_next_flag(command, &position, &flag);)
        offer(answer, typed, "--", flag.name, strlen(flag.name), flag.help);
    offer(answer, typed, "--help", "", 0, "explain this command");
}

/* A placeholder in lower case, such as app|libs|all, lists the values. Any other may be a file. */
static void offer_values(takt_buffer *answer, const char *typed, const char *lead,
                         const char *placeholder) {
    bool lists_values = placeholder && *placeholder >= 'a' && *placeholder <= 'z';
    takt_buffer_append_text(answer, lists_values ? "words\n" : "files\n");
    for (const char *value = placeholder; lists_values && *value;) {
        size_t length = strcspn(value, "|");
        offer(answer, typed, lead, value, length, "");
        value += length + (value[length] != 0);
    }
}

static const char *placeholder_of(const takt_command *command, const char *word) {
    takt_flag flag = {0};
    takt_error_free(takt_command_find_flag(command, word, &flag));
    return flag.placeholder;
}

static void complete_flag(takt_buffer *answer, const char *typed, const takt_command *command) {
    const char *equals = strchr(typed, '=');
    if (!equals) {
        offer_flags(answer, typed, command);
        return;
    }
    takt_buffer lead = {0};
    takt_buffer_append(&lead, typed, (size_t)(equals + 1 - typed));
    offer_values(answer, typed, takt_buffer_text(&lead), placeholder_of(command, typed));
    takt_buffer_free(&lead);
}

static void complete_arguments(takt_buffer *answer, char **words, const takt_command *command) {
    const char *awaited = NULL; /* the placeholder of a flag that has no value yet */
    size_t files = 0;
    size_t at = 1;
    bool has_program = false;
    for (; words[at + 1] && !has_program; at++) {
        const char *word = words[at];
        /* Bash makes a word of the `=` in --format=json. */
        if (awaited)
            awaited = strcmp(word, "=") == 0 ? awaited : NULL;
        else if (strcmp(word, "--") == 0)
            has_program = takt_command_takes_program(command);
        else if (*word == '-')
            awaited = strchr(word, '=') ? NULL : placeholder_of(command, word);
        else if (files++ >= command->file_count && takt_command_takes_program(command))
            break;
    }
    const char *typed = words[at];
    bool has_files = files >= command->file_count && takt_command_takes_program(command);
    if (awaited)
        offer_values(answer, strcmp(typed, "=") == 0 ? "" : typed, "", awaited);
    else if (!has_program && *typed == '-')
        complete_flag(answer, typed, command);
    else if (has_program || has_files)
        takt_buffer_printf(answer, "command %zu\n", at);
    else
        takt_buffer_append_text(answer, "files\n");
}

void takt_complete(char **words, takt_buffer *answer) {
    if (!words[0] || !words[1])
        offer_commands(answer, words[0] ? words[0] : "");
    else if (strcmp(words[0], "help") == 0 && !words[2])
        offer_commands(answer, words[1]);
    else if (takt_command_named(words[0]))
        complete_arguments(answer, words, takt_command_named(words[0]));
    else
        takt_buffer_append_text(answer, "files\n");
}
