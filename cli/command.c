#include "cli/command.h"

#include <stdio.h>
#include <string.h>

#include "base/option_table.h"
#include "base/suggest.h"

enum {
    LONGEST_FLAG = 64,
    HELP_COLUMN = 28
};

typedef struct given_flag {
    const char *name;
    const char *value;
} given_flag;

static const struct {
    const char *word, *name;
} SHORT_FORMS[] = {{"-o", "out"}, {"-ex", "ex"}, {"-cp", "class-path"}};

bool takt_command_next_flag(const takt_command *command, size_t *position, takt_flag *flag) {
    size_t own = 0;
    while (command->flags[own].name)
        own++;
    if (*position < own) {
        *flag = command->flags[(*position)++];
        return true;
    }
    while (*position - own < TAKT_OPTION_COUNT) {
        size_t option = (*position)++ - own;
        const takt_option_row *row = &TAKT_OPTION_TABLE[option];
        *flag = (takt_flag){row->name, row->placeholder, row->help};
        if (command->agent_options >> option & 1)
            return true;
    }
    return false;
}

static bool is_own(const takt_command *command, const char *name) {
    const takt_flag *flag = command->flags;
    while (flag->name && strcmp(flag->name, name) != 0)
        flag++;
    return flag->name != NULL;
}

takt_error takt_command_find_flag(const takt_command *command, const char *word, takt_flag *flag) {
    char spelling[LONGEST_FLAG];
    snprintf(spelling, sizeof spelling, "%.*s", (int)strcspn(word, "="), word);
    bool is_well_formed = spelling[1] == '-';
    const char *name = spelling + (is_well_formed ? 2 : 1);
    for (size_t i = 0; i < TAKT_COUNT(SHORT_FORMS); i++) {
        if (strcmp(SHORT_FORMS[i].word, spelling) == 0) {
            name = SHORT_FORMS[i].name;
            is_well_formed = true;
        }
    }
    takt_suggestion suggestion = {.typed = name};
    takt_flag each;
    for (size_t position = 0; takt_command_next_flag(command, &position, &each);) {
        if (is_well_formed && strcmp(each.name, name) == 0) {
            *flag = each;
            return TAKT_OK;
        }
        takt_suggestion_offer(&suggestion, each.name);
    }
    if (is_well_formed && takt_option_find(name) != TAKT_OPTION_COUNT)
        return takt_error_new("--%s does not apply to takt %s; takt %s --help lists what does",
                              name, command->name, command->name);
    return takt_error_new("unknown option '%s' for takt %s; did you mean '--%s'?", word,
                          command->name, suggestion.nearest);
}

static takt_error take_flag(takt_arguments *arguments, char ***words) {
    const char *word = *(*words)++;
    const char *value = strchr(word, '=') ? strchr(word, '=') + 1 : NULL;
    takt_flag flag = {.name = ""};
    takt_error error = takt_command_find_flag(arguments->command, word, &flag);
    if (error)
        return error;
    const char *name = flag.name;
    if (flag.placeholder && !value && **words && strncmp(**words, "--", 2) != 0)
        value = *(*words)++;
    if (flag.placeholder && (!value || !*value))
        return takt_error_new("--%s needs a value, as in --%s %s", name, name, flag.placeholder);
    if (!flag.placeholder && value)
        return takt_error_new("--%s takes no value", name);
    if (!is_own(arguments->command, name))
        return takt_options_set(&arguments->options, name, value);
    takt_buffer_append(&arguments->flags, &(given_flag){flag.name, value ? value : ""},
                       sizeof(given_flag));
    return arguments->flags.failed ? takt_error_no_memory() : TAKT_OK;
}

static takt_error misuse(const takt_command *command, const char *fault, const char *word) {
    return takt_error_new("%s%s; usage: takt %s %s", fault, word, command->name, command->usage);
}

takt_error takt_arguments_parse(takt_arguments *arguments, const takt_command *command,
                                char **words) {
    *arguments = (takt_arguments){.command = command};
    takt_options_init(&arguments->options);
    size_t files = 0;
    bool flags_ended = false;
    takt_error error = TAKT_OK;
    while (*words && !error && !arguments->program) {
        bool is_flag = !flags_ended && (*words)[0] == '-' && (*words)[1];
        if (is_flag && (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0)) {
            arguments->wants_help = true;
            return TAKT_OK;
        }
        if (is_flag && strcmp(*words, "--") == 0) {
            flags_ended = true;
            words++;
        } else if (is_flag) {
            error = take_flag(arguments, &words);
        } else if (takt_command_takes_program(command) &&
                   (flags_ended || files == command->file_count)) {
            arguments->program = words;
        } else if (files < command->file_count) {
            arguments->files[files++] = *words++;
        } else if (command->takes_more_files) {
            takt_buffer_append(&arguments->more_files, words++, sizeof *words);
            error = arguments->more_files.failed ? takt_error_no_memory() : TAKT_OK;
        } else {
            error = misuse(command, "one argument too many: ", *words);
        }
    }
    if (!error && command->takes_either)
        return files || arguments->program
                   ? TAKT_OK
                   : misuse(command, "a trace, a socket or a command to run is missing", "");
    if (!error && files < command->file_count)
        return misuse(command, "a trace file is missing", "");
    if (!error && command->agent_options && !arguments->program)
        return misuse(command, "the command to run is missing", "");
    return error;
}

void takt_arguments_free(takt_arguments *arguments) {
    takt_options_free(&arguments->options);
    takt_buffer_free(&arguments->flags);
    takt_buffer_free(&arguments->more_files);
}

const char *takt_flag_at(const takt_arguments *arguments, const char *name, size_t index) {
    const given_flag *flags = (const given_flag *)arguments->flags.data;
    for (size_t i = 0; i < arguments->flags.size / sizeof *flags; i++)
        if (strcmp(flags[i].name, name) == 0 && index-- == 0)
            return flags[i].value;
    return NULL;
}

const char *takt_flag_value(const takt_arguments *arguments, const char *name) {
    size_t last = 0;
    while (takt_flag_at(arguments, name, last + 1))
        last++;
    return takt_flag_at(arguments, name, last);
}

takt_error takt_flag_choice(const takt_arguments *arguments, const char *name,
                            const char *const *choices, unsigned *index) {
    const char *value = takt_flag_value(arguments, name);
    for (*index = 0; choices[*index]; ++*index)
        if (!value || strcmp(choices[*index], value) == 0)
            return TAKT_OK;
    *index = 0;
    takt_buffer list = {0};
    for (const char *const *choice = choices; *choice; choice++)
        takt_buffer_printf(&list, "%s%s", list.size ? "|" : "", *choice);
    takt_error error = takt_error_new("--%s takes %s, not '%s'; did you mean '%s'?", name,
                                      takt_buffer_text(&list), value, takt_suggest(value, choices));
    takt_buffer_free(&list);
    return error;
}

void takt_command_help(const takt_command *command, takt_buffer *text) {
    takt_buffer_printf(text, "Usage: takt %s %s\n\n%s\n%s\n\nOptions:\n", command->name,
                       command->usage, command->summary, command->details);
    takt_flag flag;
    for (size_t position = 0; takt_command_next_flag(command, &position, &flag);) {
        size_t start = text->size;
        takt_buffer_printf(text, "  %s--%s %s", strcmp(flag.name, "out") == 0 ? "-o, " : "",
                           flag.name, flag.placeholder ? flag.placeholder : "");
        int gap = HELP_COLUMN - (int)(text->size - start);
        takt_buffer_printf(text, "%*s%s\n", gap > 2 ? gap : 2, "", flag.help);
    }
    takt_buffer_printf(text, "\nExamples:\n%s", command->examples);
}
