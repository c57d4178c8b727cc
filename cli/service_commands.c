/* top and dump: the commands that ask a running program, through the socket of `listen=`. */
#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "analysis/report/top.h"
#include "base/quantity.h"
#include "cli/closing.h"
#include "cli/command.h"
#include "cli/destination.h"
#include "cli/masks.h"
#include "cli/speech.h"
#include "ipc/live_client.h"
#include "ipc/masked_copy.h"
#include "ipc/masker.h"
#include "launch/launch.h"

enum {
    USUAL_ROWS = 10,
    LINES_AROUND_ROWS = 11,
    TABLES = 4
};

typedef struct connection {
    takt_live_client *client;
    Takt__Live__Hello hello; /* but for its texts */
    bool has_ended;
} connection;

/* `*reply` lives until the next question, and is NULL if the program has ended. */
static takt_error ask(connection *to, Takt__Live__Command__Verb verb, uint64_t amount,
                      const Takt__Live__Reply **reply) {
    Takt__Live__Command command = TAKT__LIVE__COMMAND__INIT;
    command.verb = verb;
    command.amount = amount;
    /* A program that has ended may have said so, which tells more than a failure to send. */
    takt_error sending = takt_live_client_send(to->client, &command);
    takt_error error = TAKT_OK;
    for (*reply = NULL; !error && !*reply && !to->has_ended;) {
        const Takt__Live__Event *event;
        if ((error = takt_live_client_receive(to->client, -1, &event)) || !event)
            continue;
        if (event->what_case == TAKT__LIVE__EVENT__WHAT_HELLO)
            to->hello = *event->hello;
        else if (event->what_case == TAKT__LIVE__EVENT__WHAT_REPLY)
            *reply = event->reply;
        to->has_ended = event->what_case == TAKT__LIVE__EVENT__WHAT_END;
    }
    takt_error_free(sending);
    return !error && *reply && *(*reply)->error ? takt_error_new("%s", (*reply)->error) : error;
}

static takt_error connect_quietly(connection *to, const char *path) {
    const Takt__Live__Reply *reply;
    takt_error error = takt_live_client_connect(path, &to->client);
    return error ? error : ask(to, TAKT__LIVE__COMMAND__VERB__SUBSCRIBE, 0, &reply);
}

static takt_error read_number(const takt_arguments *arguments, const char *flag, uint64_t *number) {
    const char *text = takt_flag_value(arguments, flag);
    if (text && (!takt_parse_count(text, number) || *number == 0))
        return takt_error_new("--%s takes a number from 1, not '%s'", flag, text);
    return TAKT_OK;
}

static takt_error show_top(connection *to, const takt_top_style *style, uint64_t rows,
                           uint64_t count) {
    takt_output output = {.file = stdout};
    takt_error error = TAKT_OK;
    /* The first whole second of a run ends with its second 0. */
    for (uint64_t shown = 0, last_second = 0; !error && shown < count;) {
        const Takt__Live__Reply *reply;
        if ((error = ask(to, TAKT__LIVE__COMMAND__VERB__TOP, rows, &reply)) || !reply)
            break;
        if (!reply->top || reply->top->second == last_second) {
            nanosleep(&(struct timespec){.tv_nsec = 250000000}, NULL);
            continue;
        }
        last_second = reply->top->second;
        takt_top_write(reply->top, &to->hello, style, &output.text);
        error = takt_output_flush(&output, "to standard output");
        shown++;
    }
    takt_buffer_free(&output.text);
    return error;
}

static takt_error run_top(takt_arguments *arguments, int *status) {
    (void)status;
    static const char *const FORMATS[] = {"text", "json", NULL};
    unsigned format = 0;
    takt_error error = takt_flag_choice(arguments, "format", FORMATS, &format);
    takt_top_style style = {.is_json = format == 1};
    uint64_t rows = USUAL_ROWS;
    struct winsize screen;
    if (!style.is_json && ioctl(STDOUT_FILENO, TIOCGWINSZ, &screen) == 0) {
        style.is_screen = true;
        style.width = screen.ws_col;
        if (screen.ws_row >= LINES_AROUND_ROWS + TABLES)
            rows = (uint64_t)(screen.ws_row - LINES_AROUND_ROWS) / TABLES;
    }
    uint64_t count = style.is_screen ? UINT64_MAX : 1;
    connection to = {0};
    if (!error && !(error = read_number(arguments, "rows", &rows)) &&
        !(error = read_number(arguments, "count", &count)) &&
        !(error = connect_quietly(&to, arguments->files[0])))
        error = show_top(&to, &style, rows, count);
    if (!error && to.has_ended)
        takt_say("the program has ended");
    takt_live_client_free(to.client);
    return error;
}

static takt_error fetch_dump(connection *to, takt_trace_file *file) {
    takt_error error = TAKT_OK;
    for (bool has_more = true; !error && has_more;) {
        const Takt__Live__Reply *reply;
        if ((error = ask(to, TAKT__LIVE__COMMAND__VERB__DUMP, takt_trace_file_size(file), &reply)))
            break;
        if (!reply)
            return takt_error_new("the program has ended, and left its last window at its `out`");
        has_more = reply->more && reply->data.len;
        error = takt_trace_file_append(file, reply->data.data, reply->data.len);
    }
    return error;
}

/* A trace can be read only from a file. */
static takt_error fetch_masked_dump(connection *to, takt_trace_file *file) {
    takt_buffer name = {0};
    takt_buffer_printf(&name, "%s/takt-dump-XXXXXX", takt_temporary_folder());
    char *path = (char *)takt_buffer_text(&name);
    int descriptor = name.failed ? -1 : mkstemp(path);
    takt_remove_on_signals(descriptor < 0 ? NULL : path);
    takt_trace_file *plain = NULL;
    takt_error error = descriptor < 0 ? takt_error_system(errno, "cannot create a file in %s",
                                                          takt_temporary_folder())
                                      : takt_trace_file_on(descriptor, path, &plain);
    if (!error && !(error = fetch_dump(to, plain)))
        error = takt_trace_copy_masked(path, file);
    takt_trace_file_free(plain);
    if (descriptor >= 0) {
        close(descriptor);
        unlink(path);
    }
    takt_remove_on_signals(NULL);
    takt_buffer_free(&name);
    return error;
}

static takt_error run_dump(takt_arguments *arguments, int *status) {
    (void)status;
    const char *out = takt_flag_value(arguments, "out");
    if (!out)
        return takt_error_new("-o is missing; usage: takt dump %s", arguments->command->usage);
    takt_remove_on_signals(NULL);
    connection to = {0};
    takt_trace_file *file = NULL;
    takt_error error = connect_quietly(&to, arguments->files[0]);
    if (!error && !(error = takt_trace_file_new(out, NULL, &file))) {
        takt_trace_file_let_replace(file);
        error = takt_masking_has_added() ? fetch_masked_dump(&to, file) : fetch_dump(&to, file);
    }
    if (!error && !(error = takt_trace_file_publish(file)))
        error = takt_trace_file_close(file);
    if (!error) {
        takt_say("wrote %s: %s", takt_short_path(takt_trace_file_path(file)),
                 takt_rounded_size(takt_trace_file_size(file)).text);
        takt_suggest_command("see what it holds", "info", takt_trace_file_path(file), "", NULL);
    }
    takt_trace_file_free(file);
    takt_live_client_free(to.client);
    return error;
}

const takt_command TAKT_TOP = {
    .name = "top",
    .usage = "SOCKET [OPTION]...",
    .summary = "Watch the busiest actors and the deepest mailboxes of a running program.",
    .details = "SOCKET is that of its option listen. The figures are those of the last second. On\n"
               "a terminal they go on until Ctrl-C; otherwise they are shown once.",
    .examples = "  takt record --window 30s --listen app.sock -- java -jar server.jar &\n"
                "  takt top app.sock\n",
    .file_count = 1,
    .flags =
        (const takt_flag[]){
            {"count", "N", "end after this many seconds' figures"},
            {"rows", "N", "how long each table may be"},
            {"format", "text|json", "json gives one line a second"},
            {0},
        },
    .run = run_top,
};

const takt_command TAKT_DUMP = {
    .name = "dump",
    .usage = "SOCKET -o OUT",
    .summary = "Save the window of a running program as a trace.",
    .details = "The program must have been started with the options window and listen. It goes on\n"
               "running. The trace can be read, but not replayed.",
    .examples = "  takt dump app.sock -o now.takt\n",
    .file_count = 1,
    .flags =
        (const takt_flag[]){
            TAKT_MASK_FLAGS,
            {"out", "OUT", "the trace to write"},
            {0},
        },
    .run = run_dump,
};
