#include "agent/observe/races/accesses.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "agent/control/serial/touches.h"
#include "agent/core/account.h"
#include "agent/jvm/java.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/object_map.h"
#include "agent/jvm/stack.h"
#include "agent/observe/races/suspects.h"
#include "agent/observe/state/shape.h"
#include "agent/observe/state/sites.h"

enum {
    KEPT_FRAMES = 24,
    /* Of the reads since a write that do not follow one another. */
    KEPT_READS = 5,
    /* In one moment and turn. After that a loop's accesses share the last stack. */
    STACKS_OF_A_SITE = 32,
    /* With more than either, all is forgotten. That may hide a race, and never makes one up. */
    MOST_PLACES = 1 << 21,
    MOST_KEPT_ACCESSES = 1 << 18,
    /* They must leave the trace room for other failures. */
    MOST_RACES = 100,
};

typedef struct takt_kept_access {
    size_t holders;
    takt_moment moment;
    takt_id owner;
    uint64_t turn;
    bool is_write;
    const char *line; /* is never freed */
    takt_buffer who;
    jint frame_count;
    jvmtiFrameInfo frames[KEPT_FRAMES];
} kept_access;

/* Of one field or element. */
typedef struct last_accesses {
    kept_access *write;
    kept_access *reads[KEPT_READS];
} last_accesses;

static size_t kept_count;

static void replace(kept_access **place, kept_access *access) {
    if (access)
        access->holders++;
    if (*place && --(*place)->holders == 0) {
        takt_buffer_free(&(*place)->who);
        free(*place);
        kept_count--;
    }
    *place = access;
}

static void forget(void *value) {
    last_accesses *last = value;
    replace(&last->write, NULL);
    for (size_t i = 0; i < KEPT_READS; i++)
        replace(&last->reads[i], NULL);
}

static takt_object_map places = {.value_size = sizeof(last_accesses), .drop = forget};
static takt_numbering reported; /* pairs of lines */

static void append_who(takt_buffer *text, const takt_thread *thread) {
    const takt_account *account = takt_account_of(thread);
    if (takt_ordering_is_in_forked_task()) {
        takt_buffer_append_text(text, "a fork-join task");
        return;
    }
    if (account) {
        takt_buffer_append_text(text, account->path ? account->path : "a task");
        return;
    }
    takt_buffer_append_text(text, "thread \"");
    takt_thread_append_name(text, NULL);
    for (size_t i = 0; i < text->size; i++)
        text->data[i] = text->data[i] == '\n' ? ' ' : text->data[i];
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

static uint64_t hash_of(const char *name, const char *line) {
    return takt_hash_pair(takt_hash_text(name, strlen(name)), takt_hash_text(line, strlen(line)));
}

static takt_racing_access summary_of(const kept_access *access) {
    return (takt_racing_access){access->owner, access->turn, access->is_write, access->line};
}

static void report(const takt_racer *racer, const takt_access *access, kept_access *earlier,
                   kept_access *later) {
    takt_run *run = racer->serial->run;
    takt_touches_note_race(racer->serial, racer->thread->jni,
                           access->site->is_static ? NULL : access->holder, access->site->member);
    const char *name =
        access->name ? access->name : takt_shape_of(racer->thread->jni, access->holder)->name;
    uint64_t lines = hash_of(name, earlier->line) + hash_of(name, later->line);
    uint32_t known = reported.count;
    uint32_t pair = takt_numbering_add(&reported, lines);
    if (pair)
        takt_suspects_add(pair, summary_of(earlier), summary_of(later), name);
    if (known > MOST_RACES || pair <= known)
        return;
    if (known == MOST_RACES) {
        takt_say("there are more than %d races, and the rest are not listed", MOST_RACES);
        return;
    }
    takt_buffer detail = {0}, stacks = {0};
    takt_buffer_printf(
        &detail, "no message, lock or volatile orders " TAKT_RACE_BEFORE_FIELD "%s: the ", name);
    append_access(&detail, earlier);
    takt_buffer_append_text(&detail, ", and the ");
    append_access(&detail, later);
    append_stack(&stacks, earlier);
    append_stack(&stacks, later);
    takt_run_note(run, &(takt_note){.type = TAKT_NOTE_FAILURE,
                                    .kind = TAKT_NOTE_OF_RACE,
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
        if (*other && takt_vector_clock_has(clock, (*other)->moment))
            replace(other, NULL);
        if (*place && (!*other || (*other)->turn < (*place)->turn))
            place = other;
    }
    replace(place, read);
}

static bool is_now(const kept_access *access, const takt_racer *racer) {
    return access && access->moment.strand == racer->knows->now.strand &&
           access->moment.time == racer->knows->now.time && access->turn == racer->turn;
}

/* The site holds the result. NULL when memory runs out. */
static kept_access *describe(const takt_racer *racer, takt_race_site *site) {
    site->stacks = is_now(site->latest, racer) ? site->stacks : 0;
    if (site->stacks == STACKS_OF_A_SITE)
        return site->latest;
    kept_access *fresh = calloc(1, sizeof *fresh);
    if (!fresh)
        return NULL;
    kept_count++;
    site->stacks++;
    fresh->moment = racer->knows->now;
    fresh->owner = racer->thread->owner->id;
    fresh->turn = racer->turn;
    fresh->is_write = site->is_write;
    append_who(&fresh->who, racer->thread);
    TAKT_JVMTI(GetStackTrace, NULL, TAKT_BRIDGE_FRAMES, KEPT_FRAMES, fresh->frames,
               &fresh->frame_count);
    const char *line =
        takt_site_among(fresh->frames + site->is_accessor, fresh->frame_count - site->is_accessor);
    fresh->line = line ? line : "";
    replace(&site->latest, fresh);
    return fresh;
}

void takt_accesses_add(const takt_racer *racer, const takt_access *access) {
    JNIEnv *jni = racer->thread->jni;
    takt_knowledge *knows = racer->knows;
    if (knows->is_told || !knows->now.strand)
        knows->now = takt_vector_clock_tick(&knows->clock, knows->now);
    knows->is_told = false;
    if (places.keys.count >= MOST_PLACES ||
        kept_count >= MOST_KEPT_ACCESSES + takt_race_site_count())
        takt_object_map_clear(&places, jni);
    last_accesses *last = takt_object_map_find(&places, jni, access->holder, access->key, true);
    kept_access *fresh = last && knows->now.strand ? describe(racer, access->site) : NULL;
    if (!fresh)
        return;

    if (last->write && !takt_vector_clock_has(knows->clock, last->write->moment))
        report(racer, access, last->write, fresh);
    if (!fresh->is_write) {
        keep_read(last, knows->clock, fresh);
        return;
    }
    for (size_t i = 0; i < KEPT_READS; i++) {
        if (last->reads[i] && !takt_vector_clock_has(knows->clock, last->reads[i]->moment))
            report(racer, access, last->reads[i], fresh);
    }
    forget(last);
    replace(&last->write, fresh);
}

void takt_accesses_clear(JNIEnv *jni) {
    takt_object_map_clear(&places, jni);
    takt_numbering_clear(&reported);
}
