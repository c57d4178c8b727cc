/* Moves the position: through the known turns by reading them, and beyond by running the program.
 */
#include <inttypes.h>
#include <poll.h>
#include <string.h>
#include <time.h>

#include "base/os.h"
#include "base/packages.h"
#include "debugger/inside.h"

enum {
    FIRST_WINDOW = 4096,
    TURNS_AT_ONCE = 1024, /* between looks at the clock, and for a program that need not stop */
    EVENTS_AT_ONCE = 256,
    SLICE_MS = 50,
};

static int64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static bool is_interrupted(const takt_session *session) {
    return session->source.interrupted && *session->source.interrupted;
}

takt_error takt_session_read(takt_session *session, takt_history_reader *reader, uint64_t turn,
                             const takt_step **step) {
    if (turn != session->history.last_turn + 1)
        return takt_history_read(reader, turn, step);
    *step = session->frontier.owner ? &session->frontier : NULL;
    return TAKT_OK;
}

static void halt(takt_session *session, takt_halt why) {
    session->status.is_moving = false;
    session->status.halt = why;
}

static void halt_at(takt_session *session, takt_hit *hit) {
    halt(session, TAKT_HALT_BREAKPOINT);
    session->status.breakpoint = hit->breakpoint;
    takt_buffer_append_text(&session->reason, takt_buffer_text(&hit->reason));
    takt_buffer_text(&session->reason);
    takt_breakpoint *point;
    for (size_t i = 0; (point = takt_triggers_at(&session->triggers, i)); i++)
        point->hits += point->number == hit->breakpoint;
}

static uint64_t window_before(const takt_session *session, uint64_t end, uint64_t size) {
    uint64_t first = takt_history_first_turn(&session->history);
    return end - first > size ? end - size : first;
}

takt_error takt_session_find_shown(takt_session *session, uint64_t end, size_t count,
                                   takt_buffer *turns) {
    takt_error error = TAKT_OK;
    takt_buffer shown = {0};
    for (uint64_t size = FIRST_WINDOW, start; !error && TAKT_LENGTH(*turns, uint64_t) < count &&
                                              (start = window_before(session, end, size)) < end;
         end = start, size += size < (1 << 20) ? size : 0) {
        const takt_step *step = NULL;
        error = takt_history_check_interruption(&session->history);
        for (uint64_t at = start;
             !error && at < end && !(error = takt_history_read(&session->finder, at, &step)); at++)
            if (step && !takt_session_hides(session, step))
                takt_buffer_append(&shown, &at, sizeof at);
        for (; shown.size; shown.size -= sizeof(uint64_t))
            if (TAKT_LENGTH(*turns, uint64_t) < count)
                takt_buffer_append(turns, shown.data + shown.size - sizeof(uint64_t),
                                   sizeof(uint64_t));
    }
    if (!error && (shown.failed || turns->failed))
        error = takt_error_no_memory();
    takt_buffer_free(&shown);
    return error;
}

static takt_error go_back(takt_session *session, uint64_t count) {
    uint64_t *position = &session->status.position;
    uint64_t target = window_before(session, *position, count);
    uint64_t gone = *position - target;
    takt_buffer turns = {0};
    takt_error error = session->rules.size && gone == count
                           ? takt_session_find_shown(session, *position, count, &turns)
                           : TAKT_OK;
    if (session->rules.size && gone == count && count) {
        gone = TAKT_LENGTH(turns, uint64_t);
        target = gone == count ? TAKT_ITEMS(turns, uint64_t)[gone - 1]
                               : takt_history_first_turn(&session->history);
    }
    takt_buffer_free(&turns);
    if (!error) {
        *position = target;
        halt(session, gone == count ? TAKT_HALT_ARRIVED : TAKT_HALT_EDGE);
    }
    return error;
}

static takt_hit *any_hit(takt_triggers *triggers) {
    if (triggers->at_start.breakpoint)
        return &triggers->at_start;
    if (triggers->within.breakpoint)
        return &triggers->within;
    return triggers->at_end.breakpoint ? &triggers->at_end : NULL;
}

/* Leaves `*turn` alone if no breakpoint fires in [start, end). */
static takt_error find_last_hit(takt_session *session, uint64_t start, uint64_t end, uint64_t *turn,
                                takt_hit *last) {
    takt_error error = TAKT_OK;
    for (uint64_t at = start; !error && at < end; at++) {
        const takt_step *step = NULL;
        if ((error = takt_history_check_interruption(&session->history)) ||
            (error = takt_history_read(&session->walker, at, &step)) || !step ||
            (error = takt_triggers_begin(&session->triggers, at, step)) ||
            (error = takt_triggers_end(&session->triggers, step)))
            break;
        const takt_hit *hit = any_hit(&session->triggers);
        if (!hit)
            continue;
        *turn = at;
        last->breakpoint = hit->breakpoint;
        last->reason.size = 0;
        takt_buffer_append(&last->reason, hit->reason.data, hit->reason.size);
    }
    return error;
}

static takt_error reverse(takt_session *session) {
    takt_error error = TAKT_OK;
    takt_hit hit = {0};
    uint64_t turn = takt_history_first_turn(&session->history);
    uint64_t end = session->triggers.list.size ? session->status.position : turn;
    for (uint64_t size = session->triggers.remembers ? end : FIRST_WINDOW, start;
         !error && !hit.breakpoint && (start = window_before(session, end, size)) < end;
         end = start, size *= 2)
        error = find_last_hit(session, start, end, &turn, &hit);
    if (!error) {
        session->status.position = turn;
        if (hit.breakpoint)
            halt_at(session, &hit);
        else
            halt(session, TAKT_HALT_EDGE);
    }
    takt_buffer_free(&hit.reason);
    return error;
}

static bool heeds_breakpoints(const takt_session *session) {
    return session->journey.move != TAKT_MOVE_GOTO && session->triggers.list.size;
}

/* Whether the move must look at every turn. */
static bool is_careful(const takt_session *session) {
    return heeds_breakpoints(session) ||
           (session->journey.move == TAKT_MOVE_STEP && session->rules.size);
}

static uint64_t turns_to_go(const takt_session *session) {
    const takt_journey *journey = &session->journey;
    if (journey->move == TAKT_MOVE_CONTINUE)
        return UINT64_MAX;
    return journey->amount - (journey->move == TAKT_MOVE_GOTO ? session->status.position : 0);
}

/* `continue` stops at the turn that breached an objective, once it has come that far. */
static void stop_at_breach(takt_session *session) {
    size_t count = 0;
    const takt_note *notes =
        session->journey.move == TAKT_MOVE_CONTINUE ? takt_session_failures(session, &count) : NULL;
    const takt_note *first = NULL;
    for (const takt_note *note = notes; count && note < notes + count; note++) {
        if (note->turn > session->journey.origin && note->turn <= session->status.position &&
            (!first || note->turn < first->turn) && strcmp(note->kind, TAKT_NOTE_OF_BREACH) == 0)
            first = note;
    }
    if (!first)
        return;
    session->status.position = first->turn;
    halt(session, TAKT_HALT_ARRIVED);
    session->reason.size = 0;
    takt_buffer_printf(&session->reason, "an objective is breached: %s", first->detail);
    takt_buffer_text(&session->reason);
}

static void leap(takt_session *session) {
    uint64_t known = session->history.last_turn + 1 - session->status.position;
    uint64_t wanted = turns_to_go(session);
    uint64_t taken = wanted < known ? wanted : known;
    session->status.position += taken;
    session->journey.examined = session->status.position;
    if (session->journey.move == TAKT_MOVE_STEP)
        session->journey.amount -= taken;
    if (taken == wanted)
        halt(session, TAKT_HALT_ARRIVED);
}

/* Decides whether to stop before `step`, which is NULL at the end of the run. */
static takt_error examine(takt_session *session, const takt_step *step) {
    takt_journey *journey = &session->journey;
    takt_triggers *triggers = &session->triggers;
    uint64_t position = session->status.position;
    takt_error error =
        heeds_breakpoints(session) ? takt_triggers_begin(triggers, position, step) : TAKT_OK;
    if (error || journey->examined == position)
        return error;
    journey->examined = position;
    if (heeds_breakpoints(session) && triggers->at_start.breakpoint)
        halt_at(session, &triggers->at_start);
    else if (journey->move == TAKT_MOVE_STEP && !(step && takt_session_hides(session, step)) &&
             --journey->amount == 0)
        halt(session, TAKT_HALT_ARRIVED);
    return TAKT_OK;
}

static takt_error pass(takt_session *session, const takt_step *step) {
    const takt_journey *journey = &session->journey;
    takt_triggers *triggers = &session->triggers;
    bool heeds = heeds_breakpoints(session);
    takt_error error = heeds ? takt_triggers_end(triggers, step) : TAKT_OK;
    bool must_leave = session->status.position == journey->origin &&
                      (journey->left_breakpoint || journey->move == TAKT_MOVE_STEP);
    if (!error && heeds && triggers->within.breakpoint && !must_leave) {
        halt_at(session, &triggers->within);
    } else if (!error) {
        session->status.position++;
        if (heeds && triggers->at_end.breakpoint)
            halt_at(session, &triggers->at_end);
    }
    return error;
}

/* What a timer's or an adapter's message holds is known only once its turn has run. */
static bool must_run_first(const takt_session *session, const takt_step *step) {
    const char *name =
        step == &session->frontier ? takt_history_name(&session->history, step->name) : "";
    return session->triggers.reads_classes && takt_is_library_name(name) &&
           (strstr(name, "TimerMsg") || strstr(name, "Adapt"));
}

static takt_error walk(takt_session *session) {
    takt_error error = TAKT_OK;
    for (int i = 0; !error && session->status.is_moving && i < TURNS_AT_ONCE; i++) {
        const takt_step *step = NULL;
        error = takt_session_read(session, &session->walker, session->status.position, &step);
        if (!error && (step ? !must_run_first(session, step) : session->status.has_ended))
            error = examine(session, step);
        if (session->status.position > session->history.last_turn)
            break;
        if (!error && session->status.is_moving)
            error = pass(session, step);
    }
    return error;
}

static bool waits_for_jvm(const takt_session *session) {
    return session->status.position > session->history.last_turn && session->jvm &&
           session->is_recording && !session->jvm->is_paused;
}

static takt_error go_forward(takt_session *session) {
    takt_session_status *status = &session->status;
    bool was_at_frontier = status->position > session->history.last_turn;
    takt_error error = TAKT_OK;
    if (is_careful(session))
        error = walk(session);
    else
        leap(session);
    stop_at_breach(session);
    if (error || !status->is_moving || !was_at_frontier || waits_for_jvm(session))
        return error;
    if (status->has_ended) {
        halt(session, TAKT_HALT_EDGE);
        return TAKT_OK;
    }
    uint64_t turns = is_careful(session) ? 1 : turns_to_go(session);
    return takt_session_run_on(session, turns < TURNS_AT_ONCE ? turns : TURNS_AT_ONCE);
}

static takt_error advance(takt_session *session) {
    takt_error error = TAKT_OK;
    if (session->journey.is_settling)
        session->status.is_moving = false;
    else if (session->journey.move == TAKT_MOVE_BACK)
        error = go_back(session, session->journey.amount);
    else if (session->journey.move == TAKT_MOVE_REVERSE)
        error = reverse(session);
    else
        error = go_forward(session);
    if (error || session->status.is_moving)
        return error;
    session->journey.is_settling = waits_for_jvm(session) && session->jvm->is_serial;
    session->status.is_moving = session->journey.is_settling;
    return session->status.is_moving ? TAKT_OK : takt_session_escort(session);
}

static takt_error listen_to_jvm(takt_session *session, bool *has_more) {
    takt_error error = TAKT_OK;
    *has_more = session->jvm != NULL;
    for (int i = 0; !error && *has_more && i < EVENTS_AT_ONCE; i++)
        error = takt_debuggee_listen(session->jvm, has_more);
    return error ? error : takt_session_review_jvm(session);
}

takt_error takt_session_work(takt_session *session, int milliseconds) {
    int64_t deadline = now_ms() + milliseconds;
    takt_bell_silence(session->alarm);
    takt_error error = TAKT_OK;
    bool has_more = true;
    do {
        error = listen_to_jvm(session, &has_more);
        if (!error && session->status.is_moving)
            error = advance(session);
        has_more |= session->status.is_moving && !waits_for_jvm(session);
    } while (!error && has_more && now_ms() < deadline && !is_interrupted(session));
    if (error && session->status.is_moving)
        halt(session, TAKT_HALT_PAUSED);
    if (has_more)
        takt_bell_ring(session->alarm);
    return error;
}

takt_error takt_session_wait(takt_session *session) {
    takt_error error = TAKT_OK;
    while (!error && session->status.is_moving && !is_interrupted(session)) {
        error = takt_session_work(session, SLICE_MS);
        struct pollfd readable = {.fd = session->watch_set, .events = POLLIN};
        if (!error && session->status.is_moving && !is_interrupted(session))
            poll(&readable, 1, SLICE_MS);
    }
    if (!is_interrupted(session))
        return error;
    *session->source.interrupted = 0;
    takt_error_free(error);
    return takt_session_pause(session);
}

takt_error takt_session_pause(takt_session *session) {
    bool follows_program = session->status.is_moving && session->is_recording &&
                           !is_careful(session) && session->journey.move == TAKT_MOVE_CONTINUE;
    if (session->status.is_moving)
        halt(session, TAKT_HALT_PAUSED);
    takt_error error = session->jvm ? takt_debuggee_pause(session->jvm) : TAKT_OK;
    if (follows_program)
        session->status.position = session->history.last_turn + 1;
    return error ? error : takt_session_review_jvm(session);
}

takt_error takt_session_stand_still(takt_session *session) {
    takt_error error = takt_session_pause(session);
    if (!error && session->jvm && session->jvm->is_serial)
        error = takt_debuggee_settle(session->jvm);
    return error ? error : takt_session_review_jvm(session);
}

static takt_error find_failure(const takt_session *session, uint64_t number, uint64_t *turn) {
    size_t count;
    const takt_note *notes = takt_session_failures(session, &count);
    const takt_session_status *status = &session->status;
    if (number > count)
        return takt_error_new("there is no failure %" PRIu64 "; the run has %zu", number, count);
    if (!count && !(status->has_ended && status->end.status > 0))
        return takt_error_new(status->has_ended ? "nothing failed in this run"
                                                : "nothing has failed yet; continue runs on");
    const takt_note *note = number ? &notes[number - 1] : takt_session_gravest_failure(session);
    uint64_t last = session->history.last_turn;
    *turn = note && note->turn && note->turn <= last ? note->turn : last + !last;
    return TAKT_OK;
}

takt_error takt_session_check_turn(const takt_session *session, uint64_t turn, uint64_t most) {
    uint64_t first = takt_history_first_turn(&session->history);
    uint64_t last = session->history.last_turn;
    if (turn == 0 && first == 1)
        return takt_error_new("there is no turn 0, since turns count from 1; did you mean 1?");
    if (turn < first)
        return takt_error_new("the session does not hold turn %" PRIu64 "; its first is %" PRIu64,
                              turn, first);
    if (turn > most)
        return takt_error_new("there is no turn %" PRIu64 "%s; did you mean %" PRIu64 ", the last?",
                              turn, session->status.has_ended ? "" : " yet", last + !last);
    return TAKT_OK;
}

takt_error takt_session_move(takt_session *session, takt_move move, uint64_t amount) {
    takt_session_status *status = &session->status;
    takt_error error = status->is_moving ? takt_session_pause(session) : TAKT_OK;
    if (!error && move == TAKT_MOVE_FAILURE) {
        error = find_failure(session, amount, &amount);
        move = TAKT_MOVE_GOTO;
    }
    if (!error && move == TAKT_MOVE_GOTO && amount && session->source.command &&
        amount < takt_history_first_turn(&session->history))
        error = takt_session_run_again(session);
    if (!error && move == TAKT_MOVE_GOTO)
        error = takt_session_check_turn(
            session, amount, status->has_ended ? session->history.last_turn + 1 : UINT64_MAX);
    if (error)
        return error;
    session->journey = (takt_journey){.move = move,
                                      .amount = amount,
                                      .origin = status->position,
                                      .examined = status->position,
                                      .left_breakpoint = status->halt == TAKT_HALT_BREAKPOINT};
    if (move == TAKT_MOVE_GOTO && amount < status->position)
        status->position = amount;
    if (move == TAKT_MOVE_STEP && amount == 0)
        session->journey = (takt_journey){.move = TAKT_MOVE_GOTO, .amount = status->position};
    status->is_moving = true;
    status->breakpoint = 0;
    session->reason.size = 0;
    takt_bell_ring(session->alarm);
    return TAKT_OK;
}
