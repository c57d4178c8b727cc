#include "cli/speech.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "analysis/report/report.h"

void takt_say(const char *format, ...) {
    takt_buffer words = {0};
    takt_buffer safe = {0};
    va_list arguments;
    va_start(arguments, format);
    takt_buffer_vprintf(&words, format, arguments);
    va_end(arguments);
    takt_append_lines(&safe, "takt: ", takt_buffer_text(&words));
    fputs(words.failed || safe.failed ? "takt: out of memory\n" : takt_buffer_text(&safe), stderr);
    takt_buffer_free(&words);
    takt_buffer_free(&safe);
}

const char *takt_short_path(const char *path) {
    char folder[PATH_MAX];
    if (!getcwd(folder, sizeof folder))
        return path;
    size_t length = strlen(folder);
    bool is_inside = strncmp(path, folder, length) == 0 && path[length] == '/';
    return is_inside && path[length + 1] != '-' ? path + length + 1 : path;
}
