#include "agent/observe/live/top.h"

#include <string.h>

#include "agent/jvm/names.h"
#include "agent/observe/live/work.h"
#include "agent/observe/traffic/monitor.h"
#include "base/numbering.h"
#include "ipc/column.h"

typedef struct entry {
    const char *path;
    takt_name name;
    takt_load load;
    uint64_t depth, actors;
} entry;

/* The first `most` entries, in order. */
typedef struct ranking {
    entry *entries;
    size_t count, most;
    bool (*outranks)(const entry *one, const entry *other);
} ranking;

static bool is_busier(const entry *one, const entry *other) {
    if (one->load.busy_ns != other->load.busy_ns)
        return one->load.busy_ns > other->load.busy_ns;
    if (one->load.bytecodes != other->load.bytecodes)
        return one->load.bytecodes > other->load.bytecodes;
    return one->load.turns > other->load.turns;
}

static bool is_deeper(const entry *one, const entry *other) {
    return one->depth > other->depth;
}

static void offer(ranking *list, entry offered) {
    size_t place = list->count;
    if (!list->outranks(&offered, &(entry){0}))
        return;
    while (place && list->outranks(&offered, &list->entries[place - 1]))
        place--;
    if (place == list->most)
        return;
    list->count += list->count < list->most;
    memmove(&list->entries[place + 1], &list->entries[place],
            (list->count - place - 1) * sizeof offered);
    list->entries[place] = offered;
}

static bool publish(const ranking *list, takt_arena *arena, size_t *count,
                    Takt__Live__Load ***rows) {
    Takt__Live__Load *loads = takt_arena_alloc(arena, list->count + 1, sizeof *loads);
    *rows = takt_arena_alloc(arena, list->count + 1, sizeof(void *));
    for (; loads && *rows && *count < list->count; ++*count) {
        const entry *from = &list->entries[*count];
        Takt__Live__Load *row = (*rows)[*count] = &loads[*count];
        takt__live__load__init(row);
        row->path = takt_column_text(arena, from->path);
        row->class_name = takt_column_text(arena, takt_name_text(from->name));
        row->turns = from->load.turns;
        row->busy_ns = from->load.busy_ns;
        row->bytecodes = from->load.bytecodes;
        row->mean_wait_ns = from->load.waits ? from->load.waiting_ns / from->load.waits : 0;
        row->longest_wait_ns = from->load.longest_wait_ns;
        row->depth = from->depth;
        row->actors = from->actors;
    }
    return loads && *rows;
}

/* `sums` holds an entry for each name, or is empty. */
static void rank_names(ranking *list, const takt_buffer *meters, const takt_buffer *sums,
                       uint64_t second) {
    for (takt_name name = 0; name < meters->size / sizeof(takt_meter); name++) {
        entry row = name < sums->size / sizeof row ? ((const entry *)sums->data)[name] : (entry){0};
        row.name = name;
        row.load = takt_meter_read((const takt_meter *)meters->data + name, second);
        offer(list, row);
    }
}

static void rank_actors(ranking *busiest, ranking *deepest, const takt_traffic *traffic,
                        takt_buffer *sums, uint64_t second) {
    for (const takt_member *actor = traffic->members; actor; actor = actor->hh.next) {
        entry *sum = actor->path ? takt_array_at(sums, actor->class_name, sizeof *sum) : NULL;
        if (!sum)
            continue;
        sum->actors++;
        sum->depth += actor->depth;
        entry row = {actor->path, actor->class_name, takt_meter_read(&actor->meter, second),
                     actor->depth, 1};
        offer(busiest, row);
        offer(deepest, row);
    }
}

takt_error takt_top_answer(uint64_t rows, takt_arena *arena, Takt__Live__Top **top) {
    size_t most = rows && rows < TAKT_LONGEST_LIST ? rows : TAKT_LONGEST_LIST;
    entry *entries = takt_arena_alloc(arena, 4 * most, sizeof *entries);
    Takt__Live__Top *out = *top = entries ? takt_arena_alloc(arena, 1, sizeof *out) : NULL;
    if (!out)
        return takt_error_no_memory();
    takt__live__top__init(out);
    ranking actors = {entries, 0, most, is_busier};
    ranking mailboxes = {entries + most, 0, most, is_deeper};
    ranking classes = {entries + 2 * most, 0, most, is_busier};
    ranking messages = {entries + 3 * most, 0, most, is_busier};
    takt_buffer sums = {0};

    const takt_traffic *traffic = takt_monitor_lock(&out->second);
    out->has_lost_count = traffic->has_lost_count;
    rank_actors(&actors, &mailboxes, traffic, &sums, out->second);
    rank_names(&classes, &traffic->classes, &sums, out->second);
    rank_names(&messages, &traffic->messages, &(takt_buffer){0}, out->second);
    bool is_whole = publish(&actors, arena, &out->n_actors, &out->actors) &&
                    publish(&mailboxes, arena, &out->n_mailboxes, &out->mailboxes) &&
                    publish(&classes, arena, &out->n_classes, &out->classes) &&
                    publish(&messages, arena, &out->n_messages, &out->messages);
    takt_monitor_unlock();
    takt_buffer_free(&sums);
    return is_whole ? TAKT_OK : takt_error_no_memory();
}
