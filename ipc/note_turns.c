/* Numbers the turns that a parallel trace's notes belong to. Each block's frame says how many turns
 * it has and between which times, so only the blocks around a note are decoded. */
#include "ipc/trace_reader.h"

#include "ipc/trace_contents.h"

enum {
    CACHED_BLOCKS = 8,
    MOST_STEPS_DECODED = 4000000
};

typedef struct turn_finder {
    const takt_trace_reader *reader;
    const takt_block *blocks;
    size_t block_count;
    takt_step_block cache[CACHED_BLOCKS];
    size_t loads;
    size_t steps_decoded;
    takt_error error;
} turn_finder;

/* A step's place in the trace's order. */
typedef struct place {
    uint64_t time_ns;
    const takt_block *block;
    size_t index;
} place;

static bool has_stopped(const turn_finder *finder) {
    return finder->error || finder->steps_decoded > MOST_STEPS_DECODED;
}

static const takt_step_block *load(turn_finder *finder, const takt_block *block) {
    for (size_t i = 0; i < CACHED_BLOCKS; i++)
        if (finder->cache[i].block == block)
            return &finder->cache[i];
    takt_step_block *slot = &finder->cache[finder->loads++ % CACHED_BLOCKS];
    takt_arena_free(&slot->arena);
    finder->error = takt_trace_load_steps(finder->reader, block, false, slot);
    finder->steps_decoded += slot->count;
    return slot;
}

static place find_turn(turn_finder *finder, const takt_note *note) {
    place found = {0};
    for (size_t i = finder->block_count; i-- > 0 && !has_stopped(finder);) {
        const takt_block *block = &finder->blocks[i];
        if (!block->turns || block->least_ns > note->time_ns ||
            (found.block && block->greatest_ns <= found.time_ns))
            continue;
        const takt_step_block *loaded = load(finder, block);
        for (size_t index = loaded->count; index-- > 0;) {
            const takt_step *step = loaded->steps[index];
            if (step->time_ns > note->time_ns || !takt_step_is_turn(step->kind) ||
                (note->owner && step->owner != note->owner))
                continue;
            if (!found.block || step->time_ns > found.time_ns)
                found = (place){step->time_ns, block, index};
            break;
        }
    }
    return found;
}

static uint64_t count_turns_to(turn_finder *finder, place last) {
    uint64_t turns = 0;
    for (size_t i = 0; i < finder->block_count && !has_stopped(finder); i++) {
        const takt_block *block = &finder->blocks[i];
        if (block->greatest_ns < last.time_ns)
            turns += block->turns;
        if (!block->turns || block->greatest_ns < last.time_ns || block->least_ns > last.time_ns)
            continue;
        const takt_step_block *loaded = load(finder, block);
        for (size_t index = 0; index < loaded->count; index++) {
            const takt_step *step = loaded->steps[index];
            bool wins_tie = block == last.block ? index <= last.index : block < last.block;
            if (step->time_ns < last.time_ns || (step->time_ns == last.time_ns && wins_tie))
                turns += takt_step_is_turn(step->kind);
        }
    }
    return has_stopped(finder) ? 0 : turns;
}

takt_error takt_trace_reader_number_notes(takt_trace_reader *reader) {
    turn_finder finder = {
        .reader = reader,
        .blocks = (const takt_block *)reader->blocks.data,
        .block_count = reader->blocks.size / sizeof(takt_block),
    };
    takt_note *notes = (takt_note *)reader->notes.data;
    for (size_t i = 0; reader->summary.options.parallel && i < reader->summary.note_count; i++) {
        if (notes[i].turn || !notes[i].time_ns)
            continue;
        place found = find_turn(&finder, &notes[i]);
        notes[i].turn = found.block ? count_turns_to(&finder, found) : 0;
    }
    for (size_t i = 0; i < CACHED_BLOCKS; i++)
        takt_arena_free(&finder.cache[i].arena);
    return finder.error;
}
