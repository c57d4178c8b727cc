#include "cli/terminal.h"

#include <errno.h>
#include <histedit.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/report/report.h"

enum {
    HISTORY_LINES = 1000,
    MOST_COMPLETIONS_SHOWN = 60,
};

struct takt_terminal {
    takt_console *console;
    EditLine *editor; /* NULL unless this is a terminal */
    History *history;
    takt_buffer history_file;
    char *line;
    size_t capacity;
};

static char *prompt(EditLine *editor) {
    (void)editor;
    return "(takt) ";
}

/* How long a beginning all the lines share. It ends at a whole, printable character. */
static size_t shared_length(const char *lines) {
    size_t length = 0;
    while ((unsigned char)lines[length] >= ' ' && lines[length] != 0x7f)
        length++;
    for (const char *line = lines; *line; line = strchr(line, '\n') + 1)
        while (strncmp(line, lines, length) != 0)
            length--;
    while (length && (lines[length] & 0xc0) == 0x80)
        length--;
    return length;
}

static void show_completions(char *words) {
    char *end = words;
    for (int i = 0; *end && i < MOST_COMPLETIONS_SHOWN; i++)
        end = strchr(end, '\n') + 1;
    const char *more = *end ? "...\n" : "";
    *end = 0;
    takt_buffer shown = {0};
    takt_append_lines(&shown, "", words);
    printf("\n%s%s", takt_buffer_text(&shown), more);
    takt_buffer_free(&shown);
}

static unsigned char complete(EditLine *editor, int key) {
    (void)key;
    takt_terminal *terminal;
    el_get(editor, EL_CLIENTDATA, &terminal);
    const LineInfo *typed = el_line(editor);
    takt_buffer line = {0};
    takt_buffer found = {0};
    takt_buffer_append(&line, typed->buffer, (size_t)(typed->cursor - typed->buffer));
    takt_console_complete(terminal->console, takt_buffer_text(&line), &found);
    const char *space = strrchr(takt_buffer_text(&line), ' ');
    size_t known = strlen(space ? space + 1 : takt_buffer_text(&line));
    char *words = *takt_buffer_text(&found) ? (char *)found.data : NULL;
    size_t shared = words ? shared_length(words) : 0;
    bool is_only = words && shared + 1 == found.size;
    if (words && shared >= known && (shared > known || is_only)) {
        words[shared] = is_only ? ' ' : 0;
        el_insertstr(editor, words + known);
    } else if (words) {
        show_completions(words);
    }
    takt_buffer_free(&line);
    takt_buffer_free(&found);
    return words ? CC_REDISPLAY : CC_ERROR;
}

/* In the XDG folder for state. */
static void find_history_file(takt_buffer *path) {
    const char *state = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    if (state && *state == '/')
        takt_buffer_printf(path, "%s/takt/history", state);
    else if (home && *home == '/')
        takt_buffer_printf(path, "%s/.local/state/takt/history", home);
    char *text = *takt_buffer_text(path) ? (char *)path->data : NULL;
    for (char *slash = text; slash && (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        mkdir(text, 0700);
        *slash = '/';
    }
}

static bool open_editor(takt_terminal *terminal) {
    HistEvent event;
    setlocale(LC_CTYPE, "");
    EditLine *editor = terminal->editor = el_init("takt", stdin, stdout, stderr);
    if (!editor || !(terminal->history = history_init()))
        return false;
    history(terminal->history, &event, H_SETSIZE, HISTORY_LINES);
    history(terminal->history, &event, H_SETUNIQUE, 1);
    find_history_file(&terminal->history_file);
    history(terminal->history, &event, H_LOAD, takt_buffer_text(&terminal->history_file));
    el_set(editor, EL_CLIENTDATA, terminal);
    el_set(editor, EL_PROMPT, prompt);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_SIGNAL, 1);
    el_set(editor, EL_HIST, history, terminal->history);
    el_set(editor, EL_ADDFN, "takt-complete", "Complete a command or an actor's path", complete);
    el_set(editor, EL_BIND, "^I", "takt-complete", NULL);
    el_set(editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_source(editor, NULL);
    return true;
}

takt_terminal *takt_terminal_new(takt_console *console) {
    takt_terminal *terminal = calloc(1, sizeof *terminal);
    if (!terminal)
        return NULL;
    terminal->console = console;
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO) || open_editor(terminal))
        return terminal;
    takt_terminal_free(terminal);
    return NULL;
}

void takt_terminal_free(takt_terminal *terminal) {
    if (!terminal)
        return;
    HistEvent event;
    if (terminal->history) {
        history(terminal->history, &event, H_SAVE, takt_buffer_text(&terminal->history_file));
        history_end(terminal->history);
    }
    if (terminal->editor)
        el_end(terminal->editor);
    takt_buffer_free(&terminal->history_file);
    free(terminal->line);
    free(terminal);
}

const char *takt_terminal_read(takt_terminal *terminal) {
    errno = 0;
    if (!terminal->editor)
        return getline(&terminal->line, &terminal->capacity, stdin) < 0 ? NULL : terminal->line;
    int length = 0;
    const char *line = el_gets(terminal->editor, &length);
    bool was_cut_short = !line && errno == EINTR;
    HistEvent event;
    if (!line)
        puts("");
    else if (line[strspn(line, " \t\n")])
        history(terminal->history, &event, H_ENTER, line);
    return was_cut_short ? "" : line;
}
