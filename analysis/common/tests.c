#include "analysis/common/tests.h"

#include <string.h>

static bool is_note(const takt_note *note, takt_note_type type, const char *kind) {
    return note->type == type && strcmp(note->kind, kind) == 0;
}

bool takt_test_next(const takt_trace_summary *run, takt_test *test) {
    size_t at = test->next_note;
    while (at < run->note_count && !is_note(&run->notes[at], TAKT_NOTE_TEST, TAKT_TEST_BEGINS))
        at++;
    if (at == run->note_count)
        return false;
    *test = (takt_test){run->notes[at].detail, run->notes[at].turn, run->step_turns, false, at + 1};
    /* One that has no end was cut short, or the run hung in it. */
    while (++at < run->note_count) {
        const takt_note *note = &run->notes[at];
        test->has_failed |= is_note(note, TAKT_NOTE_FAILURE, TAKT_FAILURE_OF_TEST);
        if (note->type == TAKT_NOTE_TEST) {
            test->last_turn = note->turn;
            break;
        }
    }
    return true;
}

const char *takt_test_at(const takt_trace_summary *run, uint64_t turn, takt_test *test) {
    for (takt_test next = *test; takt_test_next(run, &next) && next.first_turn <= turn;)
        *test = next;
    return test->name && turn <= test->last_turn ? test->name : "";
}
