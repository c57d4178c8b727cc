#include "doctor/java_command.h"

#include <string.h>

#include "base/glob.h"

static const char *const CLASS_PATHS[] = {"-cp", "-classpath", "--class-path", "-jar"};
static const char *const MODULE_PATHS[] = {"-p", "--module-path"};
static const char *const ENDINGS[] = {"-jar", "-m", "--module"};
static const char *const TAKE_A_VALUE[] = {
    "--add-*",        "--upgrade-module-path",  "--limit-modules",
    "--patch-module", "--enable-native-access", "--source",
};
/* Any other might open a port or replace a file of the user's. */
static const char *const TUNINGS[] = {
    "-XX:?Use*",  "-XX:?Unlock*", "-XX:?Tiered*", "-XX:TieredStopAtLevel=*", "-XX:hashCode=*",
    "-Xshare:o*", "-Xint",        "-Xss*",        "--enable-preview",
};
static const char *const LEFT_OUT[] = {"-javaagent:*", "-agentlib:*", "-agentpath:*", "@*"};

#define IS_ONE_OF(globs, word) takt_glob_matches_any(globs, TAKT_COUNT(globs), word)

void takt_java_command_add_path(takt_java_command *command, const char *class_path) {
    takt_buffer_printf(&command->class_path, "%s%s", command->class_path.size ? ":" : "",
                       class_path);
}

/* An entry of a module path is a jar, or a folder of them. */
static void add_module_path(takt_java_command *command, const char *path) {
    while (*path) {
        size_t length = strcspn(path, ":");
        takt_buffer_printf(&command->class_path, "%s%.*s%s", command->class_path.size ? ":" : "",
                           (int)length, path, takt_glob_matches("*.jar", path, length) ? "" : "/*");
        path += length + (path[length] != 0);
    }
}

/* Takes the option at `words`, and returns the next; NULL once the program's own arguments begin.
 */
static char *const *take_option(takt_java_command *command, char *const *words) {
    const char *word = *words++;
    char name[32] = {0};
    size_t length = strncmp(word, "--", 2) == 0 ? strcspn(word, "=") : strlen(word);
    memcpy(name, word, length < sizeof name ? length : sizeof name - 1);
    const char *value = word[length] ? word + length + 1 : NULL;
    bool has_value = IS_ONE_OF(CLASS_PATHS, name) || IS_ONE_OF(MODULE_PATHS, name) ||
                     IS_ONE_OF(TAKE_A_VALUE, name);
    if (has_value && !value && *words)
        value = *words++;

    if (value && IS_ONE_OF(CLASS_PATHS, name))
        takt_java_command_add_path(command, value);
    else if (value && IS_ONE_OF(MODULE_PATHS, name))
        add_module_path(command, value);
    else if (IS_ONE_OF(TUNINGS, word))
        takt_buffer_append(&command->flags, &word, sizeof word);
    else if (IS_ONE_OF(LEFT_OUT, word))
        takt_buffer_append(&command->left_out, &word, sizeof word);
    return IS_ONE_OF(ENDINGS, name) ? NULL : words;
}

takt_error takt_java_command_read(takt_java_command *command, char *const *words) {
    *command = (takt_java_command){.java = *words++};
    const char *slash = strrchr(command->java, '/');
    if (strcmp(slash ? slash + 1 : command->java, "java") != 0)
        return takt_error_new("takt doctor can read only a java command, not %s; give it your "
                              "tool's class path with --class-path",
                              command->java);
    while (words && *words && (**words == '-' || **words == '@'))
        words = take_option(command, words);
    return command->class_path.failed || command->flags.failed || command->left_out.failed
               ? takt_error_no_memory()
               : TAKT_OK;
}

void takt_java_command_free(takt_java_command *command) {
    takt_buffer_free(&command->class_path);
    takt_buffer_free(&command->flags);
    takt_buffer_free(&command->left_out);
}
