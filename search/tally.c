#include "search/tally.h"

#include <string.h>

#include "base/random.h"

enum {
    MOST_OUTPUT = 256 << 20
};

static const char *keep(takt_tally *tally, const char *text) {
    return takt_arena_text(&tally->arena, text, strlen(text));
}

static bool add_outcome(takt_tally *tally, takt_trial *trial) {
    uint64_t key = takt_hash_pair(trial->output.hash, (uint64_t)trial->status);
    uint32_t number = takt_numbering_add(&tally->outcome_keys, key);
    takt_run_outcome *outcome =
        number ? takt_array_at(&tally->outcomes, number - 1, sizeof *outcome) : NULL;
    if (outcome && !outcome->runs++) {
        tally->output_size += trial->output.text.size;
        outcome->output = tally->output_size <= MOST_OUTPUT
                              ? keep(tally, takt_buffer_text(&trial->output.text))
                              : "(not kept)";
        outcome->status = trial->status;
        outcome->seed = trial->seed;
    }
    return outcome && outcome->output;
}

static bool add_gap(takt_tally *tally, const takt_note *note) {
    size_t index = 0, count = tally->gaps.size / sizeof(takt_gap);
    while (index < count && strcmp(((takt_gap *)tally->gaps.data)[index].kind, note->kind) != 0)
        index++;
    takt_gap *gap = takt_array_at(&tally->gaps, index, sizeof *gap);
    if (!gap)
        return false;
    if (index == count)
        *gap = (takt_gap){.kind = keep(tally, note->kind), .detail = keep(tally, note->detail)};
    gap->runs += gap->last_run != tally->runs;
    gap->last_run = tally->runs;
    return gap->kind && gap->detail;
}

takt_error takt_tally_add(takt_tally *tally, takt_trial *trial) {
    const takt_trace_summary *run = takt_schedule_summary(&trial->schedule);
    tally->runs++;
    tally->cut_short += trial->is_cut_short;
    bool has_room = (!run || takt_numbering_add(&tally->schedules, trial->schedule.hash)) &&
                    (!tally->groups_outcomes || add_outcome(tally, trial));
    for (size_t i = 0; run && i < run->note_count && has_room; i++) {
        if (run->notes[i].lowers_control)
            has_room = add_gap(tally, &run->notes[i]);
    }
    return has_room ? TAKT_OK : takt_error_no_memory();
}

void takt_tally_free(takt_tally *tally) {
    takt_numbering_free(&tally->schedules);
    takt_numbering_free(&tally->outcome_keys);
    takt_buffer_free(&tally->outcomes);
    takt_buffer_free(&tally->gaps);
    takt_arena_free(&tally->arena);
}
