#include "agent/observe/races/accesses.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "agent/core/account.h"
#include "agent/jvm/java.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/names.h"
#include "agent/jvm/stack.h"
#include "agent/observe/races/object_map.h"
#include "agent/observe/races/ordering.h"

enum {
    KEPT_FRAMES = 24,
    /* Of the reads since a write that do not follow one another. */
    KEPT_READS = 8,
};

typedef struct kept_access {
    uint64_t number;
    uint64_t turn;
    bool is_write;
    const char *site;
    takt_buffer who;
    jint frame_count;
    jvmtiFrameInfo frames[KEPT_FRAMES];
} kept_access;

/* Of one field of one object. */
typedef struct last_accesses {
    kept_access *write;
    kept_access *reads[KEPT_READS];
} last_accesses;

static void replace(kept_access **place, kept_access *access) {
    if (*place) {
        takt_vector_clock_retire((*place)->number);
        takt_buffer_free(&(*place)->who);
        free(*place);
    }
    *place = access;
}

static void forget(void *value, bool is_crowded_out) {
    (void)is_crowded_out;
    last_accesses *last = value;
    replace(&last->write, NULL);
    for (size_t i = 0; i < KEPT_READS; i++)
        replace(&last->reads[i], NULL);
}

static takt_object_map fields = {.value_size = sizeof(last_accesses), .drop = forget};
static takt_numbering reported; /* pairs of lines */

static void append_who(takt_buffer *text, const takt_thread *thread) {
    const takt_account *account = takt_account_of(thread);
    if (account) {
        takt_buffer_append_text(text, account->path ? account->path : "a task");
        return;
    }
    takt_buffer_append_text(text, "thread \"");
    takt_thread_append_name(text, NULL);
    takt_buffer_append_text(text, "\"");
}

static void append_access(takt_buffer *text, kept_access *access) {
    takt_buffer_printf(text, "%s by %s in turn %" PRIu64, access->is_write ? "write" : "read",
                       takt_buffer_text(&access->who), access->turn);
}

static void append_stack(takt_buffer *text, kept_access *access) {
    takt_buffer_append_text(text, "the ");
    append_access(text, access);
    takt_buffer_append_text(text, ":\n");
    takt_stack_append_frames(text, access->frames, access->frame_count, "  ", KEPT_FRAMES);
}

static uint64_t hash_of(takt_name field, const char *site) {
    return takt_hash_pair(field, takt_hash_text(site, strlen(site)));
}

static void report(takt_run *run, takt_name field, kept_access *earlier, kept_access *later) {
    uint64_t sites = hash_of(field, earlier->site) + hash_of(field, later->site);
    uint32_t known = reported.count;
    if (takt_numbering_add(&reported, sites) <= known)
        return;
    takt_buffer detail = {0}, stacks = {0};
    takt_buffer_printf(&detail, "no message, lock or volatile orders two accesses to %s: the ",
                       takt_name_text(field));
    append_access(&detail, earlier);
    takt_buffer_append_text(&detail, ", and the ");
    append_access(&detail, later);
    append_stack(&stacks, earlier);
    append_stack(&stacks, later);
    takt_run_note(run, &(takt_note){.type = TAKT_NOTE_FAILURE,
                                    .kind = "race",
                                    .detail = takt_buffer_text(&detail),
                                    .turn = later->turn,
                                    .stack = takt_buffer_text(&stacks)});
    if (!takt_run_options(run)->listen)
        takt_say("%s\n%.*s", takt_buffer_text(&detail), (int)stacks.size - 1,
                 takt_buffer_text(&stacks));
    takt_buffer_free(&detail);
    takt_buffer_free(&stacks);
}

/* A read stands for those that it follows. With no room, the oldest makes way. */
static void keep_read(last_accesses *last, const takt_vector_clock *clock, kept_access *read) {
    kept_access **place = last->reads;
    for (kept_access **other = last->reads; other < last->reads + KEPT_READS; other++) {
        if (*other && takt_vector_clock_has(clock, (*other)->number))
            replace(other, NULL);
        if (*place && (!*other || (*other)->number < (*place)->number))
            place = other;
    }
    replace(place, read);
}

void takt_accesses_add(const takt_managed_thread *managed, const takt_access *access) {
    takt_vector_clock **clock = takt_ordering_clock(managed);
    last_accesses *last =
        takt_object_map_find(&fields, managed->thread->jni, access->holder, access->field, true);
    kept_access *fresh = clock && last ? calloc(1, sizeof *fresh) : NULL;
    if (!fresh)
        return;
    fresh->number = takt_vector_clock_add_new(clock);
    fresh->turn = takt_scheduler_turns(managed->serial->scheduler);
    fresh->is_write = access->is_write;
    fresh->site = access->site;
    append_who(&fresh->who, managed->thread);
    TAKT_JVMTI(GetStackTrace, NULL, 0, KEPT_FRAMES, fresh->frames, &fresh->frame_count);

    if (last->write && !takt_vector_clock_has(*clock, last->write->number))
        report(managed->serial->run, access->field, last->write, fresh);
    if (!access->is_write) {
        keep_read(last, *clock, fresh);
        return;
    }
    for (size_t i = 0; i < KEPT_READS; i++) {
        if (last->reads[i] && !takt_vector_clock_has(*clock, last->reads[i]->number))
            report(managed->serial->run, access->field, last->reads[i], fresh);
    }
    forget(last, false);
    last->write = fresh;
}
