#include "agent/record/journal.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

#include "agent/counting/account.h"
#include "base/real_time.h"

enum {
    CHUNK_SIZE = 64 * 1024,
    MOST_FULL_CHUNKS = 256,
    /* Waking the writer for every chunk would cost more than the chunk. */
    CHUNKS_TO_WAKE = 8,
    LONGEST_PATH = 16 * 1024,
};

#define DRAIN_PERIOD_NS (100 * TAKT_NS_PER_MS)
#define WRITER_PATIENCE_NS (2 * TAKT_NS_PER_SECOND)

/* A step is followed by its effects and inputs, an owner by its path. */
typedef struct entry {
    uint32_t size;
    bool is_owner;
    union {
        takt_step step;
        takt_owner_description owner;
    };
} entry;

typedef struct takt_journal_chunk {
    struct takt_journal_chunk *prev, *next;
    struct takt_journal_chunk *next_to_drain;
    size_t drained;
    atomic_size_t size;
    alignas(entry) uint8_t bytes[CHUNK_SIZE];
} journal_chunk;

struct takt_journal {
    takt_run *run;
    void (*failed)(const char *reason);
    pthread_t drainer;
    atomic_uint_fast64_t turns;
    atomic_bool is_closed;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t work, room;
    journal_chunk *filling, *full, *spare;
    size_t full_count;
    bool is_finishing;
};

static void close_for(takt_journal *journal, const char *reason) {
    if (!atomic_exchange(&journal->is_closed, true))
        journal->failed(reason);
}

static void write_chunk(takt_journal *journal, journal_chunk *chunk) {
    takt_trace_writer *writer = takt_run_writer(journal->run);
    size_t size = atomic_load_explicit(&chunk->size, memory_order_acquire);
    uint64_t turns = 0, stretches = 0;
    while (chunk->drained < size) {
        const entry *next = (const entry *)(chunk->bytes + chunk->drained);
        chunk->drained += next->size;
        if (next->is_owner) {
            takt_trace_writer_owner(writer, &next->owner);
            continue;
        }
        takt_trace_writer_step(writer, &next->step);
        turns += takt_step_is_turn(next->step.kind);
        stretches += takt_step_is_stretch(next->step.kind);
    }
    if (stretches)
        takt_trace_writer_count_run(writer, stretches, 0, 0);
    journal->turns += turns;
}

/* Only this thread recycles chunks, so those that it picks stay valid without the lock. */
static void drain(takt_journal *journal) {
    journal_chunk *full = journal->full, *filling = NULL, *chunk;
    journal->full = NULL;
    DL_FOREACH(journal->filling, chunk) {
        LL_PREPEND2(filling, chunk, next_to_drain);
    }
    while (full) {
        chunk = full;
        DL_DELETE(full, chunk);
        pthread_mutex_unlock(&journal->lock);
        write_chunk(journal, chunk);
        pthread_mutex_lock(&journal->lock);
        LL_PREPEND(journal->spare, chunk);
        if (journal->full_count-- >= MOST_FULL_CHUNKS)
            pthread_cond_broadcast(&journal->room);
    }
    pthread_mutex_unlock(&journal->lock);
    LL_FOREACH2(filling, chunk, next_to_drain) {
        write_chunk(journal, chunk);
    }
    if (takt_trace_writer_failed(takt_run_writer(journal->run)))
        close_for(journal, "the trace could not be written");
    pthread_mutex_lock(&journal->lock);
}

static void *keep_draining(void *argument) {
    takt_journal *journal = argument;
    pthread_mutex_lock(&journal->lock);
    while (!journal->is_finishing) {
        if (journal->full_count < CHUNKS_TO_WAKE) {
            struct timespec until = takt_real_time_after(DRAIN_PERIOD_NS);
            pthread_cond_timedwait(&journal->work, &journal->lock, &until);
        }
        drain(journal);
    }
    drain(journal);
    pthread_mutex_unlock(&journal->lock);
    return NULL;
}

takt_error takt_journal_new(takt_run *run, void (*failed)(const char *reason), takt_journal **out) {
    takt_journal *journal = calloc(1, sizeof *journal);
    if (!journal)
        return takt_error_no_memory();
    journal->run = run;
    journal->failed = failed;
    pthread_mutex_init(&journal->lock, NULL);
    takt_real_time_condition_init(&journal->work);
    takt_real_time_condition_init(&journal->room);

    /* The JVM's signals must not land on a thread that it does not know. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(&journal->drainer, NULL, keep_draining, journal);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (failure) {
        free(journal);
        return takt_error_system(failure, "cannot start the thread that writes the trace");
    }
    pthread_setname_np(journal->drainer, "takt-journal");
    *out = journal;
    return TAKT_OK;
}

void takt_journal_finish(takt_journal *journal) {
    pthread_mutex_lock(&journal->lock);
    journal->is_finishing = true;
    pthread_cond_signal(&journal->work);
    pthread_mutex_unlock(&journal->lock);
    pthread_join(journal->drainer, NULL);
    journal->is_closed = true;

    pthread_mutex_lock(&journal->lock);
    while (journal->spare) {
        journal_chunk *chunk = journal->spare;
        journal->spare = chunk->next;
        free(chunk);
    }
    pthread_mutex_unlock(&journal->lock);
}

uint64_t takt_journal_turns(const takt_journal *journal) {
    return journal->turns;
}

static void hand_in(takt_journal *journal, takt_journal_page *page) {
    if (!page->chunk)
        return;
    DL_DELETE(journal->filling, page->chunk);
    DL_APPEND(journal->full, page->chunk);
    page->chunk = NULL;
    if (++journal->full_count == CHUNKS_TO_WAKE)
        pthread_cond_signal(&journal->work);
}

void takt_journal_release(takt_journal *journal, takt_journal_page *page) {
    pthread_mutex_lock(&journal->lock);
    hand_in(journal, page);
    pthread_mutex_unlock(&journal->lock);
}

/* Returns why the page has no chunk, or NULL. */
static const char *take_chunk(takt_journal *journal, takt_journal_page *page) {
    hand_in(journal, page);
    while (journal->full_count >= MOST_FULL_CHUNKS) {
        struct timespec until = takt_real_time_after(WRITER_PATIENCE_NS);
        if (pthread_cond_timedwait(&journal->room, &journal->lock, &until) == ETIMEDOUT)
            return "the disk was too slow for the trace";
    }
    journal_chunk *chunk = journal->spare;
    if (chunk)
        journal->spare = chunk->next;
    else if (!(chunk = malloc(sizeof *chunk)))
        return "takt ran out of memory";
    chunk->drained = 0;
    atomic_init(&chunk->size, 0);
    DL_APPEND(journal->filling, chunk);
    page->chunk = chunk;
    return NULL;
}

static size_t used(const takt_journal_page *page) {
    return atomic_load_explicit(&page->chunk->size, memory_order_relaxed);
}

/* Room for an entry and `extra` bytes, which the drainer sees only after publish. */
static entry *reserve(takt_journal *journal, takt_journal_page *page, size_t extra) {
    size_t size = sizeof(entry) + (extra + alignof(entry) - 1) / alignof(entry) * alignof(entry);
    if (!page->chunk || size > CHUNK_SIZE - used(page)) {
        if (journal->is_closed)
            return NULL;
        pthread_mutex_lock(&journal->lock);
        const char *reason = take_chunk(journal, page);
        pthread_mutex_unlock(&journal->lock);
        if (reason) {
            close_for(journal, reason);
            return NULL;
        }
    }
    entry *fresh = (entry *)(page->chunk->bytes + used(page));
    fresh->size = (uint32_t)size;
    return fresh;
}

static void publish(takt_journal_page *page, const entry *fresh) {
    atomic_store_explicit(&page->chunk->size, used(page) + fresh->size, memory_order_release);
}

void takt_journal_add_step(takt_journal *journal, takt_journal_page *page, const takt_step *step) {
    entry *fresh =
        reserve(journal, page,
                step->effect_count * sizeof(takt_effect) + step->input_count * sizeof(int64_t));
    if (!fresh)
        return;
    takt_effect *effects = (takt_effect *)(fresh + 1);
    int64_t *inputs = (int64_t *)(effects + step->effect_count);
    for (uint32_t i = 0; i < step->effect_count; i++)
        effects[i] = step->effects[i];
    for (uint32_t i = 0; i < step->input_count; i++)
        inputs[i] = step->inputs[i];
    fresh->is_owner = false;
    fresh->step = *step;
    fresh->step.effects = effects;
    fresh->step.inputs = inputs;
    publish(page, fresh);
}

void takt_journal_add_owner(takt_journal *journal, takt_journal_page *page,
                            const takt_owner_description *owner) {
    size_t length = strnlen(owner->path, LONGEST_PATH);
    entry *fresh = reserve(journal, page, length + 1);
    if (!fresh)
        return;
    char *path = (char *)(fresh + 1);
    memcpy(path, owner->path, length);
    path[length] = 0;
    fresh->is_owner = true;
    fresh->owner = *owner;
    fresh->owner.path = path;
    publish(page, fresh);
}
