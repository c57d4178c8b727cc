#include "ipc/excerpt.h"

#include <stdlib.h>
#include <string.h>

#include "base/quantity.h"
#include "ipc/count_rows.h"
#include "ipc/step_decoder.h"
#include "ipc/trace_copy.h"

static bool is_past_end(const takt_excerpt *excerpt, uint64_t time_ns) {
    return excerpt->end_ns && time_ns > excerpt->end_ns;
}

static bool was_unfinished(const takt_excerpt *excerpt, const takt_step *step) {
    for (size_t i = 0; i < excerpt->unfinished_count; i++) {
        const takt_step *other = &excerpt->unfinished[i];
        if (other->time_ns == step->time_ns && other->owner == step->owner)
            return true;
    }
    return false;
}

/* Of a step that was under way at the start, only the rest is kept. Its effects go, since the
 * turns that they caused may be gone, and would seem to wait for ever. */
static void write_step(const takt_excerpt *excerpt, takt_step step) {
    if (is_past_end(excerpt, step.time_ns) || step.time_ns + step.duration_ns < excerpt->start_ns)
        return;
    if (step.time_ns < excerpt->start_ns) {
        uint64_t rest_ns = step.time_ns + step.duration_ns - excerpt->start_ns;
        step.cost = (uint64_t)((double)(step.cost & INT64_MAX) * (double)rest_ns /
                               (double)step.duration_ns);
        step.time_ns = excerpt->start_ns;
        step.duration_ns = rest_ns;
        step.effect_count = step.detail_count = 0;
    }
    takt_trace_writer_step(excerpt->writer, &step);
    takt_trace_writer_count_run(excerpt->writer, takt_step_is_turn(step.kind), step.cost, 0);
}

static bool sift_steps(const takt_excerpt *excerpt, const takt_slice *slice) {
    const takt_packed_block *packed = &slice->steps;
    takt_arena arena = {0};
    takt_step_source source = {.format = TAKT_TRACE_FORMAT, .name_count = UINT32_MAX};
    if (slice->bytes.framed.size)
        source.bytes = takt_block_bytes(&slice->bytes.block, &slice->bytes.framed, &arena);
    const Takt__Pb__Steps *message =
        takt_block_unpack(&packed->block, &packed->framed, &takt__pb__steps__descriptor, &arena);
    const takt_step *steps =
        message && !arena.failed ? takt_steps_decode(message, &source, &arena) : NULL;
    for (size_t i = 0; steps && i < message->n_step_tag; i++) {
        if (!was_unfinished(excerpt, &steps[i]))
            write_step(excerpt, steps[i]);
    }
    takt_arena_free(&arena);
    return steps != NULL;
}

static void copy_block(const takt_excerpt *excerpt, const takt_packed_block *packed) {
    if (packed->framed.size)
        takt_trace_writer_copy_block(excerpt->writer, packed->block, &packed->framed);
}

static bool write_steps(const takt_excerpt *excerpt, const takt_slice *slice) {
    const takt_packed_block *steps = &slice->steps;
    if (!steps->framed.size)
        return true;
    if (steps->block.least_ns < excerpt->start_ns || is_past_end(excerpt, slice->last_ns + 1))
        return sift_steps(excerpt, slice);
    copy_block(excerpt, &slice->bytes);
    copy_block(excerpt, steps);
    takt_trace_writer_count_run(excerpt->writer, steps->block.turns, slice->bytecodes, 0);
    return true;
}

static void write_sample(takt_trace_writer *writer, takt_window_sample sample,
                         const uint8_t *frames) {
    takt_stack stack = 0;
    for (size_t i = sample.depth; i-- > 0;) {
        takt_frame frame;
        memcpy(&frame, frames + i * sizeof frame, sizeof frame);
        stack = takt_trace_writer_stack(writer, stack, frame);
    }
    takt_trace_writer_weigh(writer, stack, sample.bytecodes, sample.samples, 0);
    takt_trace_writer_count_run(writer, 0, 0, sample.samples);
}

static bool write_samples(const takt_excerpt *excerpt, const takt_packed_block *packed) {
    if (!packed->framed.size)
        return true;
    uint8_t *payload = takt_block_inflate(&packed->block, &packed->framed);
    if (!payload)
        return false;
    for (size_t at = 0; at < packed->block.size;) {
        takt_window_sample sample;
        memcpy(&sample, payload + at, sizeof sample);
        if (sample.time_ns >= excerpt->start_ns && !is_past_end(excerpt, sample.time_ns))
            write_sample(excerpt->writer, sample, payload + at + sizeof sample);
        at += sizeof sample + sample.depth * sizeof(takt_frame);
    }
    free(payload);
    return true;
}

static bool write_view(takt_excerpt *excerpt, const takt_window_view *view) {
    takt_trace_writer_copy_tables(excerpt->writer, excerpt->source);
    const takt_note *notes = (const takt_note *)view->notes.data;
    for (size_t i = 0; i < view->notes.size / sizeof *notes; i++) {
        if (!is_past_end(excerpt, notes[i].time_ns))
            takt_trace_writer_note(excerpt->writer, &notes[i]);
    }
    const takt_slice *const *slices = (const takt_slice *const *)view->slices.data;
    bool is_whole = true;
    for (size_t i = 0; is_whole && i < view->slices.size / sizeof(takt_slice *); i++) {
        copy_block(excerpt, &slices[i]->owners);
        is_whole = write_steps(excerpt, slices[i]) && write_samples(excerpt, &slices[i]->samples);
    }
    excerpt->mark = view->mark;
    return is_whole;
}

static void write_caveat(takt_trace_writer *writer, const takt_window_view *view) {
    takt_buffer detail = {0};
    if (view->start_ns) {
        takt_buffer_printf(&detail, "the trace begins %.3f s into the run, since the window is ",
                           (double)view->start_ns / 1e9);
        if (view->is_full || !view->limit.ns)
            takt_format_size(&detail,
                             view->limit.bytes ? view->limit.bytes : TAKT_DEFAULT_WINDOW_BYTES);
        else
            takt_format_duration(&detail, view->limit.ns);
    } else {
        takt_buffer_append_text(&detail, "the run fits its window so far, but a window lacks the "
                                         "clock readings and shared state that a replay needs");
    }
    takt_trace_writer_note(writer, &(takt_note){.type = TAKT_NOTE_UNCONTROLLED,
                                                .kind = TAKT_NOTE_OF_WINDOW,
                                                .detail = takt_buffer_text(&detail),
                                                .lowers_control = true});
    takt_buffer_free(&detail);
}

static void keep_owner(void *context, const takt_owner_description *owner) {
    takt_count_rows_owner(context, owner);
}

static bool write_unfinished(const takt_excerpt *excerpt) {
    takt_count_rows rows = {0};
    for (size_t i = 0; i < excerpt->unfinished_count; i++) {
        takt_window_describe(excerpt->window, &excerpt->unfinished[i], keep_owner, &rows);
        write_step(excerpt, excerpt->unfinished[i]);
    }
    Takt__Pb__Counts counts;
    bool is_whole = takt_count_rows_lend(&rows, &counts);
    for (size_t i = 0; is_whole && i < counts.n_owners; i++) {
        takt_owner_description owner = takt_owner_of_row(counts.owners[i]);
        takt_trace_writer_owner(excerpt->writer, &owner);
    }
    takt_count_rows_free(&rows);
    return is_whole;
}

takt_error takt_excerpt_begin(takt_excerpt *excerpt, takt_trace_file *file, uint64_t now_ns) {
    takt_error error = takt_trace_writer_open_like(excerpt->source, file, &excerpt->writer);
    if (error)
        return error;
    takt_window_view view;
    bool is_whole = takt_window_look(excerpt->window, now_ns, (takt_window_mark){0}, &view);
    excerpt->start_ns = view.start_ns;
    excerpt->bytes_before = view.mark.bytes - view.bytes;
    write_caveat(excerpt->writer, &view);
    is_whole = is_whole && write_view(excerpt, &view) && write_unfinished(excerpt);
    takt_window_view_free(&view);
    return is_whole ? TAKT_OK : takt_error_no_memory();
}

bool takt_excerpt_extend(takt_excerpt *excerpt, uint64_t now_ns) {
    takt_window_view view;
    bool is_extended = takt_window_look(excerpt->window, now_ns, excerpt->mark, &view) &&
                       !view.has_gap && view.mark.bytes - excerpt->bytes_before <= 2 * view.bytes &&
                       write_view(excerpt, &view);
    takt_window_view_free(&view);
    return is_extended;
}
