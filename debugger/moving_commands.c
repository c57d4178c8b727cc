/* The commands that move and that set breakpoints, and what is said on arriving. */
#include <inttypes.h>
#include <string.h>

#include "analysis/common/output.h"
#include "base/quantity.h"
#include "base/suggest.h"
#include "debugger/command_table.h"

enum {
    FAILURE_FRAMES = 8
};

static void word_breakpoint(takt_console *console, const takt_breakpoint *point) {
    static const char *const COMMANDS[] = {
        [TAKT_BREAK_ACTOR] = "",       [TAKT_BREAK_PATTERN] = "when ", [TAKT_BREAK_LOG] = "log ",
        [TAKT_BREAK_WATCH] = "watch ", [TAKT_BREAK_ACCESS] = "watch ",
    };
    takt_word(console, TAKT_PLAIN, "breakpoint %" PRIu32 " (%s%s%s%s)", point->number,
              COMMANDS[point->kind], point->subject, *point->field ? " " : "", point->field);
}

static void word_breakpoint_numbered(takt_console *console, uint32_t number) {
    const takt_breakpoint *point;
    for (size_t i = 0; (point = takt_session_breakpoint_at(console->session, i)); i++)
        if (point->number == number)
            word_breakpoint(console, point);
}

takt_error takt_console_greet(takt_console *console) {
    takt_session_status status = takt_session_status_of(console->session);
    if (status.is_live) {
        takt_line(console,
                  status.can_steer ? "The program waits before turn %" PRIu64 "."
                                   : "The program runs in parallel, and does not wait. "
                                     "The next turn that it tells of is number %" PRIu64 ".",
                  status.position);
        return TAKT_OK;
    }
    takt_word(console, TAKT_PLAIN, "The trace has %s turn%s; ", takt_grouped(status.last_turn).text,
              takt_plural(status.last_turn));
    takt_word_end(console, status.end);
    takt_line(console, ". The session starts before turn 1.");
    size_t count;
    takt_session_failures(console->session, &count);
    if (count) {
        takt_word(console, TAKT_PLAIN, "It holds %zu failure%s, ", count, takt_plural(count));
        takt_line(console, "and `goto failure` goes to this one:");
        takt_word(console, TAKT_PLAIN, "  ");
        takt_lines_failure(console, takt_session_gravest_failure(console->session), 0);
    } else if (status.end.status > 0) {
        takt_line(console,
                  "Its only failure is that status, so `goto failure` goes to the last turn.");
    }
    return TAKT_OK;
}

takt_error takt_console_arrive(takt_console *console) {
    takt_session_status status = takt_session_status_of(console->session);
    if (status.halt == TAKT_HALT_BREAKPOINT) {
        word_breakpoint_numbered(console, status.breakpoint);
        takt_line(console, "%s%s", *status.reason ? ": " : "", status.reason);
    } else if (*status.reason) {
        takt_line(console, "%s", status.reason);
    } else if (status.halt == TAKT_HALT_PAUSED) {
        takt_line(console, "interrupted");
    } else if (status.halt == TAKT_HALT_EDGE && status.position <= status.last_turn) {
        takt_line(console, "the start of the run");
    }
    takt_arena arena = {0};
    takt_seen_turns next;
    takt_error error =
        (takt_session_mark_at(console->session, 1) ? takt_session_trace_turns : takt_session_turns)(
            console->session, status.position, 1, &arena, &next);
    if (!error && next.count) {
        takt_line_turn(console, 0, next.items);
    } else if (!error && status.has_ended) {
        const takt_note *hang = takt_session_hang(console->session);
        error = hang ? takt_lines_hang(console, hang, &arena) : TAKT_OK;
        takt_word(console, TAKT_STRONG, "the end of the run");
        takt_word(console, TAKT_PLAIN, ", after %" PRIu64 " turn%s: ", status.last_turn,
                  takt_plural(status.last_turn));
        takt_word_end(console, status.end);
        takt_end_line(console);
    } else if (!error) {
        takt_line(console, "the program has yet to begin turn %" PRIu64, status.position);
    }
    takt_arena_free(&arena);
    return error;
}

static takt_error move(takt_request *request, takt_move kind, uint64_t amount) {
    takt_error error = takt_session_move(request->session, kind, amount);
    if (error || request->console->leaves_moving)
        return error;
    error = takt_session_wait(request->session);
    return error ? error : takt_console_arrive(request->console);
}

static takt_error move_by(takt_request *request, takt_move kind) {
    uint64_t count = 1;
    takt_error error = takt_read_number(request->words[0], "a number of turns", &count);
    return error ? error : move(request, kind, count);
}

static takt_error run_step(takt_request *request) {
    return move_by(request, TAKT_MOVE_STEP);
}

static takt_error run_back(takt_request *request) {
    return move_by(request, TAKT_MOVE_BACK);
}

static takt_error go_to_failure(takt_request *request) {
    uint64_t number = 0;
    size_t count;
    const takt_note *failures = takt_session_failures(request->session, &count);
    takt_error error = takt_read_number(request->words[1], "a failure's number", &number);
    if (error)
        return error;
    const takt_note *failure = !number           ? takt_session_gravest_failure(request->session)
                               : number <= count ? &failures[number - 1]
                                                 : NULL;
    if (failure && failure == takt_session_hang(request->session))
        error = takt_lines_hang(request->console, failure, request->arena);
    else if (failure)
        takt_lines_failure(request->console, failure, FAILURE_FRAMES);
    return error ? error : move(request, TAKT_MOVE_FAILURE, number);
}

static takt_error run_goto(takt_request *request) {
    static const char *const PLACES[] = {"failure", "start", "end", NULL};
    const char *place = request->words[0];
    takt_session_status status = takt_session_status_of(request->session);
    uint64_t turn = strcmp(place, "end") == 0 ? status.last_turn + 1 : status.first_turn;
    if (strcmp(place, "failure") == 0)
        return go_to_failure(request);
    if (request->words[1])
        return takt_error_new("goto takes one turn, so '%s' is a word too many", request->words[1]);
    const char *nearest = takt_suggest(place, PLACES);
    if (strcmp(nearest, place) != 0 && !takt_parse_count(place, &turn))
        return takt_error_new("'%s' is not a turn, which is a number from 1; did you mean '%s'?",
                              place, nearest);
    return move(request, TAKT_MOVE_GOTO, turn);
}

static takt_error run_continue(takt_request *request) {
    return move(request, TAKT_MOVE_CONTINUE, 0);
}

static takt_error run_reverse(takt_request *request) {
    return move(request, TAKT_MOVE_REVERSE, 0);
}

const takt_text_command TAKT_MOVING_COMMANDS[] = {
    {"step", "[N]",
     "Run one turn, or N.\nHidden turns do not count, and a breakpoint ends the move early.", 0, 1,
     run_step},
    {"back", "[N]", "Go back one turn, or N.", 0, 1, run_back},
    {"goto", "TURN|failure [N]",
     "Go to just before that turn, past any breakpoints.\n"
     "`failure` is the gravest one, or number N of `failures`. `start` and `end` are turns too.",
     1, 2, run_goto},
    {"continue", "", "Run to the next breakpoint, or the end.\nCtrl-C stops it.", 0, 0,
     run_continue},
    {"reverse-continue", "", "Go back to the last breakpoint, or the start.", 0, 0, run_reverse},
    {0},
};

/* A run that goes on may yet create such an actor, so this is no error. */
static void doubt_actors(takt_request *request, const char *actors) {
    takt_seen_actors found;
    takt_error doubt = takt_session_actors(request->session, actors, true, request->arena, &found);
    if (doubt)
        takt_line(request->console, "%s", takt_error_text(doubt));
    takt_error_free(doubt);
}

static takt_error set_breakpoint(takt_request *request, takt_breakpoint_kind kind,
                                 const char *subject, const char *field) {
    uint32_t number;
    takt_error error = takt_session_break(request->session, kind, subject, field, &number);
    if (error)
        return error;
    takt_word(request->console, TAKT_PLAIN, "set ");
    word_breakpoint_numbered(request->console, number);
    takt_end_line(request->console);
    if ((kind == TAKT_BREAK_ACTOR || kind == TAKT_BREAK_WATCH) &&
        !takt_session_status_of(request->session).has_ended)
        doubt_actors(request, subject);
    return TAKT_OK;
}

static takt_error run_break(takt_request *request) {
    const char *first = request->words[0];
    const char *rest = request->rest;
    if (strcmp(first, "when") == 0)
        return set_breakpoint(request, TAKT_BREAK_PATTERN, rest, NULL);
    if (strcmp(first, "log") == 0 && !*rest)
        return takt_error_new("usage: break log REGEX");
    if (strcmp(first, "log") == 0) {
        if (takt_session_status_of(request->session).hides_text)
            return takt_error_new(
                "a mask hides printed lines; --show-text lets break log see them");
        bool is_quoted = strchr("\"'", *rest) && !request->words[2];
        return set_breakpoint(request, TAKT_BREAK_LOG, is_quoted ? request->words[1] : rest, NULL);
    }
    if (*rest)
        return takt_error_new("break takes one actor; did you mean 'break when %s %s'?", first,
                              rest);
    return set_breakpoint(request, TAKT_BREAK_ACTOR, first, NULL);
}

static takt_error run_watch(takt_request *request) {
    const char *subject = request->words[0];
    if (request->words[1])
        return set_breakpoint(request, TAKT_BREAK_WATCH, subject, request->words[1]);
    if (*subject == '/' || !strchr(subject, '.'))
        return takt_error_new("usage: watch ACTOR FIELD, or watch CLASS.FIELD");
    return set_breakpoint(request, TAKT_BREAK_ACCESS, subject, NULL);
}

static takt_error run_delete(takt_request *request) {
    uint64_t number = 0;
    takt_error error = takt_read_number(request->words[0], "a breakpoint's number", &number);
    if (!error && request->words[0] && (number == 0 || number > UINT32_MAX))
        error =
            takt_error_new("there is no breakpoint %" PRIu64 "; breakpoints lists them", number);
    return error ? error : takt_session_delete(request->session, (uint32_t)number);
}

static takt_error run_breakpoints(takt_request *request) {
    const takt_breakpoint *point;
    size_t count = 0;
    for (; (point = takt_session_breakpoint_at(request->session, count)); count++) {
        word_breakpoint(request->console, point);
        takt_line(request->console, ", hit %" PRIu64 " time%s", point->hits,
                  takt_plural(point->hits));
    }
    if (!count)
        takt_line(request->console, "there are no breakpoints");
    return TAKT_OK;
}

const takt_text_command TAKT_STOPPING_COMMANDS[] = {
    {"break", "ACTOR|when PATTERN|log REGEX",
     "Stop before a receive, a pattern's last event, or a printed line.\n"
     "REGEX is a POSIX extended one. Patterns look like these:\n"
     "  /user/b <- Put from /user/a\n"
     "  Withdraw(amount > 100, user == \"ann\") to account*\n"
     "  Open then Close within 50 turns then Write\n"
     "  fork1 <- Take not followed by fork1 <- Put within 200ms",
     1, TAKT_MOST_WORDS, run_break},
    {"watch", "ACTOR FIELD|CLASS.FIELD",
     "Stop when a field changes, or before a shared one is touched.\n"
     "The first form stops after the turn that changes the field; FIELD may be `behaviour`.\n"
     "The second stops before any turn that reads or writes it, on any thread. See `races`.",
     1, 2, run_watch},
    {"delete", "[N]", "Delete breakpoint N, or all of them.", 0, 1, run_delete},
    {"breakpoints", "", "List the breakpoints.", 0, 0, run_breakpoints},
    {0},
};
