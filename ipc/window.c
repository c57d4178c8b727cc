#include "ipc/window.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

#include "base/lock.h"
#include "ipc/count_rows.h"
#include "ipc/step_encoder.h"
#include "ipc/window_notes.h"

enum {
    /* A slice is what goes at once, so it should be a small part of the window. */
    WINDOW_BYTES_PER_ROW = 128,
    FEWEST_ROWS = 64,
    MOST_ROWS = 32768,
    SAMPLE_BYTES_PER_ROW = 32,
};

typedef struct slice {
    takt_slice contents; /* first, since views point to it */
    atomic_uint holders;
    uint64_t number;
    uint64_t size;
    struct slice *next;
} slice;

typedef struct member {
    takt_owner_description owner;
    UT_hash_handle hh;
    char texts[];
} member;

struct takt_window {
    takt_window_limit limit;
    uint64_t most_bytes;
    size_t slice_rows;

    /* Held while compressing, so the program's threads seldom need it. Comes before `lock`. */
    takt_lock packing;
    takt_step_encoder steps;
    takt_slice gathered; /* its sums */
    takt_buffer ended;   /* of takt_id: the owners whose last steps are in `steps` */
    takt_count_rows owners;
    takt_block_packer packer;

    takt_lock lock; /* guards the rest */
    member *living;
    takt_buffer samples;
    uint64_t last_sample_ns;
    takt_window_notes notes;
    slice *oldest, *newest;
    uint64_t bytes;
    takt_window_mark added;
    uint64_t start_ns;
    bool is_full;
};

static uint64_t greater(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

takt_window *takt_window_new(takt_window_limit limit, bool keeps_state) {
    takt_window *window = calloc(1, sizeof *window);
    if (!window)
        return NULL;
    window->limit = limit;
    window->most_bytes = limit.bytes ? limit.bytes : TAKT_DEFAULT_WINDOW_BYTES;
    uint64_t rows = greater(window->most_bytes / WINDOW_BYTES_PER_ROW, FEWEST_ROWS);
    window->slice_rows = rows < MOST_ROWS ? rows : MOST_ROWS;
    window->steps.omits_state = !keeps_state;
    window->packing = (takt_lock)TAKT_LOCK(PACKING);
    window->lock = (takt_lock)TAKT_LOCK(WINDOW);
    return window;
}

static void let_go(slice *held) {
    if (atomic_fetch_sub(&held->holders, 1) > 1)
        return;
    takt_buffer_free(&held->contents.bytes.framed);
    takt_buffer_free(&held->contents.steps.framed);
    takt_buffer_free(&held->contents.owners.framed);
    takt_buffer_free(&held->contents.samples.framed);
    free(held);
}

static void drop_oldest(takt_window *window) {
    slice *oldest = window->oldest;
    if (!(window->oldest = oldest->next))
        window->newest = NULL;
    window->bytes -= oldest->size;
    let_go(oldest);
}

void takt_window_free(takt_window *window) {
    if (!window)
        return;
    while (window->oldest)
        drop_oldest(window);
    member *each = window->living;
    HASH_CLEAR(hh, window->living);
    for (member *following; each; each = following) {
        following = each->hh.next;
        free(each);
    }
    takt_step_encoder_free(&window->steps);
    takt_buffer_free(&window->ended);
    takt_count_rows_free(&window->owners);
    takt_block_packer_free(&window->packer);
    takt_buffer_free(&window->samples);
    takt_window_notes_free(&window->notes);
    free(window);
}

static member *find(const takt_window *window, takt_id id) {
    member *found;
    HASH_FIND(hh, window->living, &id, sizeof id, found);
    return found;
}

static void forget(takt_window *window, takt_id id) {
    member *known = find(window, id);
    if (!known)
        return;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the table holds it.
    HASH_DELETE(hh, window->living, known);
    free(known);
}

static member *new_member(takt_owner_description owner) {
    const char **texts[] = {&owner.path, &owner.system, &owner.class_name, &owner.node};
    size_t sizes[TAKT_COUNT(texts)], size = 0;
    for (size_t i = 0; i < TAKT_COUNT(texts); i++) {
        *texts[i] = *texts[i] ? *texts[i] : "";
        size += sizes[i] = strlen(*texts[i]) + 1;
    }
    member *fresh = malloc(sizeof *fresh + size);
    if (!fresh)
        return NULL;
    char *next = fresh->texts;
    for (size_t i = 0; i < TAKT_COUNT(texts); next += sizes[i++])
        *texts[i] = memcpy(next, *texts[i], sizes[i]);
    fresh->owner = owner;
    return fresh;
}

void takt_window_add_owner(takt_window *window, const takt_owner_description *owner) {
    member *fresh = new_member(*owner);
    if (!fresh)
        return;
    takt_acquire(&window->lock);
    forget(window, owner->id);
    HASH_ADD(hh, window->living, owner.id, sizeof(takt_id), fresh);
    if (!fresh->hh.tbl)
        free(fresh);
    takt_release(&window->lock);
}

void takt_window_describe(takt_window *window, const takt_step *step,
                          void (*describe)(void *context, const takt_owner_description *owner),
                          void *context) {
    takt_acquire(&window->lock);
    for (size_t i = 0; i < step->effect_count + (size_t)2; i++) {
        takt_id id = i == 0 ? step->owner : i == 1 ? step->sender : step->effects[i - 2].target;
        const member *known = find(window, id);
        if (known)
            describe(context, &known->owner);
    }
    takt_release(&window->lock);
}

static void expire(takt_window *window, uint64_t now_ns) {
    if (window->limit.ns && now_ns > window->start_ns + window->limit.ns) {
        window->start_ns = now_ns - window->limit.ns;
        window->is_full = false;
    }
    while (window->oldest && window->oldest->contents.last_ns < window->start_ns)
        drop_oldest(window);
    while (window->bytes > window->most_bytes && window->oldest &&
           window->oldest != window->newest) {
        const takt_slice *oldest = &window->oldest->contents;
        uint64_t gone_ns =
            oldest->steps.framed.size ? oldest->steps.block.greatest_ns : oldest->last_ns;
        window->start_ns = greater(window->start_ns, gone_ns + 1);
        window->is_full = true;
        drop_oldest(window);
    }
    takt_window_notes_expire(&window->notes, window->start_ns);
}

/* Takes the result of packing, in a buffer of just its size. */
static bool keep_packed(takt_window *window, takt_error packing, takt_block block,
                        takt_packed_block *out) {
    const takt_buffer *framed = &window->packer.framed;
    uint8_t *bytes = packing ? NULL : malloc(framed->size);
    takt_error_free(packing);
    if (!bytes)
        return false;
    block.stored_size = (uint32_t)(framed->size - TAKT_BLOCK_FRAME_SIZE);
    *out = (takt_packed_block){
        block, {memcpy(bytes, framed->data, framed->size), framed->size, framed->size, false}};
    return true;
}

static bool pack_bytes(takt_window *window, takt_block block, const takt_buffer *payload,
                       takt_packed_block *out) {
    block.size = (uint32_t)payload->size;
    takt_bytes bytes = {payload->data, payload->size};
    return !payload->failed &&
           (!payload->size ||
            keep_packed(window, takt_block_pack(&window->packer, block, bytes), block, out));
}

static bool pack_steps(takt_window *window, takt_packed_block *out) {
    takt_step_encoder *steps = &window->steps;
    takt_block block = {.kind = TAKT_BLOCK_STEPS,
                        .turns = steps->turns,
                        .least_ns = steps->least_ns,
                        .greatest_ns = steps->greatest_ns};
    window->packer.payload.size = 0;
    takt_step_encoder_take(steps, &window->packer.payload);
    return pack_bytes(window, block, &window->packer.payload, out);
}

static bool pack_owners(takt_window *window, takt_packed_block *out) {
    Takt__Pb__Counts message;
    takt_block block = {.kind = TAKT_BLOCK_COUNTS};
    bool is_packed =
        takt_count_rows_lend(&window->owners, &message) &&
        (!message.n_owners ||
         keep_packed(window, takt_block_pack_message(&window->packer, block, &message.base), block,
                     out));
    takt_count_rows_clear(&window->owners);
    return is_packed;
}

/* Returns the samples. */
static takt_buffer gather(takt_window *window) {
    takt_acquire(&window->lock);
    for (size_t i = 0; i < window->steps.ids.count; i++) {
        const member *known = find(window, window->steps.ids.keys[i]);
        if (known)
            takt_count_rows_owner(&window->owners, &known->owner);
    }
    for (size_t i = 0; i < window->ended.size / sizeof(takt_id); i++)
        forget(window, ((const takt_id *)window->ended.data)[i]);
    takt_buffer samples = window->samples;
    window->samples = (takt_buffer){0};
    if (samples.size)
        window->gathered.last_ns = greater(window->gathered.last_ns, window->last_sample_ns);
    takt_release(&window->lock);
    takt_buffer_free(&window->ended);
    return samples;
}

/* What has failed for lack of memory stays failed until it is freed. */
static void start_afresh(takt_window *window) {
    bool omits_state = window->steps.omits_state;
    takt_step_encoder_free(&window->steps);
    takt_count_rows_free(&window->owners);
    takt_block_packer_free(&window->packer);
    window->steps = (takt_step_encoder){.omits_state = omits_state};
    window->owners = (takt_count_rows){0};
}

static void add_to_ring(takt_window *window, slice *fresh) {
    const takt_slice *contents = &fresh->contents;
    fresh->size = sizeof *fresh + contents->bytes.framed.size + contents->steps.framed.size +
                  contents->owners.framed.size + contents->samples.framed.size;
    fresh->number = window->added.slices;
    *(window->newest ? &window->newest->next : &window->oldest) = fresh;
    window->newest = fresh;
    window->bytes += fresh->size;
    window->added.bytes += fresh->size;
}

/* Needs `packing`. */
static void seal(takt_window *window) {
    takt_buffer samples = gather(window);
    if (!window->steps.rows && !samples.size)
        return;
    uint64_t last_ns = window->gathered.last_ns;
    slice *fresh = calloc(1, sizeof *fresh);
    if (fresh) {
        fresh->contents = window->gathered;
        atomic_init(&fresh->holders, 1);
    }
    bool is_whole = fresh &&
                    pack_bytes(window, (takt_block){.kind = TAKT_BLOCK_BYTES}, &window->steps.bytes,
                               &fresh->contents.bytes) &&
                    pack_steps(window, &fresh->contents.steps) &&
                    pack_owners(window, &fresh->contents.owners) &&
                    pack_bytes(window, (takt_block){0}, &samples, &fresh->contents.samples);
    takt_buffer_free(&samples);
    window->gathered = (takt_slice){0};
    if (!is_whole)
        start_afresh(window);

    takt_acquire(&window->lock);
    window->added.slices++;
    if (is_whole)
        add_to_ring(window, fresh);
    else
        window->start_ns = greater(window->start_ns, last_ns + 1);
    expire(window, last_ns);
    takt_release(&window->lock);
    if (fresh && !is_whole)
        let_go(fresh);
}

void takt_window_add_steps(takt_window *window, const takt_step *steps, size_t count) {
    takt_acquire(&window->packing);
    for (const takt_step *step = steps; step < steps + count; step++) {
        takt_step_encoder_add(&window->steps, step);
        window->gathered.last_ns =
            greater(window->gathered.last_ns, step->time_ns + step->duration_ns);
        window->gathered.bytecodes += step->cost;
        if (step->stops || (step->kind == TAKT_STEP_THREAD && step->ending == TAKT_ENDING_DONE))
            takt_buffer_append(&window->ended, &step->owner, sizeof step->owner);
        if (window->steps.rows >= window->slice_rows)
            seal(window);
    }
    takt_release(&window->packing);
}

void takt_window_add_sample(takt_window *window, takt_window_sample sample,
                            const takt_frame *frames) {
    takt_acquire(&window->lock);
    takt_buffer_append(&window->samples, &sample, sizeof sample);
    takt_buffer_append(&window->samples, frames, sample.depth * sizeof *frames);
    window->last_sample_ns = greater(window->last_sample_ns, sample.time_ns);
    bool is_full = window->samples.size >= window->slice_rows * SAMPLE_BYTES_PER_ROW;
    takt_release(&window->lock);
    if (!is_full)
        return;
    takt_acquire(&window->packing);
    seal(window);
    takt_release(&window->packing);
}

void takt_window_add_note(takt_window *window, const takt_note *note) {
    takt_acquire(&window->lock);
    takt_window_notes_add(&window->notes, note);
    takt_release(&window->lock);
}

bool takt_window_look(takt_window *window, uint64_t now_ns, takt_window_mark seen,
                      takt_window_view *view) {
    takt_acquire(&window->packing);
    seal(window);
    takt_acquire(&window->lock);
    takt_release(&window->packing);
    expire(window, now_ns);
    window->added.notes = window->notes.added;
    *view = (takt_window_view){.limit = window->limit,
                               .start_ns = window->start_ns,
                               .is_full = window->is_full,
                               .bytes = window->bytes,
                               .mark = window->added};
    for (slice *each = window->oldest; each; each = each->next) {
        if (each->number <= seen.slices)
            continue;
        takt_buffer_append(&view->slices, &each, sizeof(slice *));
        each->holders += !view->slices.failed;
    }
    view->has_gap = view->slices.size / sizeof(slice *) < window->added.slices - seen.slices;
    takt_window_notes_copy(&window->notes, seen.notes, &view->arena, &view->notes);
    takt_release(&window->lock);
    return !view->slices.failed && !view->notes.failed;
}

void takt_window_view_free(takt_window_view *view) {
    for (size_t i = 0; i < view->slices.size / sizeof(slice *); i++)
        let_go(((slice **)view->slices.data)[i]);
    takt_buffer_free(&view->slices);
    takt_buffer_free(&view->notes);
    takt_arena_free(&view->arena);
}
