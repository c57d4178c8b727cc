#include "launch/build_tool.h"

#include <stdbool.h>
#include <string.h>

#include "base/buffer.h"
#include "base/glob.h"

enum {
    MOST_ADDED_WORDS = 3
};

typedef struct command_line {
    char **words;
    size_t count;
    takt_arena *arena;
    bool failed;
} command_line;

static bool matches(const char *glob, const char *word) {
    return takt_glob_matches(glob, word, strlen(word));
}

static void add(command_line *line, const char *start, const char *rest) {
    takt_buffer word = {0};
    takt_buffer_printf(&word, "%s%s", start, rest);
    char *copy = takt_arena_text(line->arena, takt_buffer_text(&word), word.size);
    line->failed |= word.failed || !copy;
    line->words[line->count++] = copy;
    takt_buffer_free(&word);
}

static void for_maven(command_line *line, char *const *words, const char *suite) {
    for (; *words; words++) {
        if (!matches("-Dtest=*", *words))
            add(line, *words, "");
    }
    add(line, "-Dtest=", suite);
    /* Other modules have no such test. */
    add(line, "-Dsurefire.failIfNoSpecifiedTests=false", "");
}

/* A task's options must come right after it. */
static void for_gradle(command_line *line, char *const *words, const char *suite) {
    bool is_narrowed = false;
    for (; *words; words++) {
        if (matches("--tests", *words) && words[1]) {
            words++;
        } else if (!matches("--rerun", *words) && !matches("--tests=*", *words)) {
            add(line, *words, "");
            if (is_narrowed || !(matches("test", *words) || matches("*:test", *words)))
                continue;
            add(line, "--tests=", suite);
            add(line, "--rerun", "");
            is_narrowed = true;
        }
    }
}

static void for_sbt(command_line *line, char *const *words, const char *suite) {
    for (; *words; words++) {
        if (matches("test", *words) || matches("*/test", *words)) {
            takt_buffer task = {0};
            takt_buffer_printf(&task, "%sOnly ", *words);
            add(line, takt_buffer_text(&task), suite);
            takt_buffer_free(&task);
        } else {
            add(line, *words, "");
        }
    }
}

char *const *takt_command_for_suite(char *const *command, const char *suite, takt_arena *arena) {
    static const struct {
        const char *name;
        void (*narrow)(command_line *line, char *const *words, const char *suite);
    } TOOLS[] = {{"mvn", for_maven},
                 {"mvnw", for_maven},
                 {"gradle", for_gradle},
                 {"gradlew", for_gradle},
                 {"sbt", for_sbt}};
    size_t count = 0;
    while (command[count])
        count++;
    const char *name = strrchr(command[0], '/') ? strrchr(command[0], '/') + 1 : command[0];
    /* A run that no suite began has no class name. */
    for (size_t i = 0; i < TAKT_COUNT(TOOLS) && !strchr(suite, '-'); i++) {
        if (strcmp(TOOLS[i].name, name) != 0)
            continue;
        command_line line = {takt_arena_alloc(arena, count + MOST_ADDED_WORDS, sizeof(char *)),
                             .arena = arena};
        if (line.words)
            TOOLS[i].narrow(&line, command, suite);
        return line.words && !line.failed ? line.words : command;
    }
    return command;
}
