#include "agent/control/serial/script.h"

#include <stdlib.h>

#include "agent/jvm/names.h"
#include "base/numbering.h"
#include "base/random.h"

struct takt_script {
    const takt_trace_reader *reader;
    takt_step_cursor *cursor;
    takt_name *names; /* by the trace's number; 0 until it is first met */
    takt_step step;
    takt_buffer effects;
    takt_error error;
    const takt_step *first; /* read already, and not yet given */
    takt_numbering initialiser_keys;
    takt_buffer initialiser_inputs;
    takt_arena initialiser_bytes;
};

/* They come first, since a replay may need them sooner than the recording did. */
static takt_error read_initialisers(takt_script *script, takt_trace_writer *copy) {
    for (;;) {
        takt_error error = takt_step_cursor_next(script->cursor, &script->first);
        const takt_step *step = script->first;
        if (error || !step || step->kind != TAKT_STEP_INITIALISER)
            return error;
        uint32_t count = script->initialiser_keys.count;
        uint32_t number = takt_numbering_add(&script->initialiser_keys,
                                             takt_hash_pair(step->owner, step->ordinal));
        takt_input input = step->input_count ? step->inputs[0] : (takt_input){0};
        if (number > count && takt_input_copy_bytes(&input, &script->initialiser_bytes))
            takt_buffer_append(&script->initialiser_inputs, &input, sizeof input);
        if (!number || script->initialiser_inputs.failed || script->initialiser_bytes.failed)
            return takt_error_no_memory();
        takt_trace_writer_step(copy, step);
    }
}

const takt_input *takt_script_initialiser_input(const takt_script *script, takt_id initialiser,
                                                uint64_t index) {
    uint32_t number =
        takt_numbering_find(&script->initialiser_keys, takt_hash_pair(initialiser, index));
    return number ? (const takt_input *)script->initialiser_inputs.data + (number - 1) : NULL;
}

takt_error takt_script_new(const takt_run *run, takt_script **out) {
    const takt_trace_reader *reader = takt_run_reader(run);
    takt_script *script = calloc(1, sizeof *script);
    *out = script;
    if (!script)
        return takt_error_no_memory();
    script->reader = reader;
    script->names =
        calloc((size_t)takt_trace_reader_summary(reader)->name_count + 1, sizeof *script->names);
    takt_error error =
        script->names ? takt_step_cursor_new(reader, &script->cursor) : takt_error_no_memory();
    if (error)
        return error;
    takt_step_cursor_load_bytes(script->cursor);
    return read_initialisers(script, takt_run_writer(run));
}

void takt_script_free(takt_script *script) {
    if (!script)
        return;
    takt_step_cursor_free(script->cursor);
    takt_buffer_free(&script->effects);
    takt_numbering_free(&script->initialiser_keys);
    takt_buffer_free(&script->initialiser_inputs);
    takt_arena_free(&script->initialiser_bytes);
    takt_error_free(script->error);
    free(script->names);
    free(script);
}

static takt_name translate(takt_script *script, takt_name name) {
    if (name && !script->names[name])
        script->names[name] = takt_name_of(takt_trace_reader_name(script->reader, name));
    return script->names[name];
}

takt_name takt_script_name(takt_script *script, int64_t stored) {
    bool exists = stored > 0 && stored <= takt_trace_reader_summary(script->reader)->name_count;
    return exists ? translate(script, (takt_name)stored) : 0;
}

const takt_step *takt_script_next(takt_script *script) {
    const takt_step *stored = script->first;
    script->first = NULL;
    if (!stored && !script->error)
        script->error = takt_step_cursor_next(script->cursor, &stored);
    if (script->error || !stored)
        return NULL;

    script->effects.size = 0;
    takt_effect *effects =
        takt_buffer_extend(&script->effects, stored->effect_count * sizeof *effects);
    if (!effects) {
        script->error = takt_error_no_memory();
        return NULL;
    }
    for (uint32_t i = 0; i < stored->effect_count; i++) {
        effects[i] = stored->effects[i];
        effects[i].name = translate(script, effects[i].name);
    }
    script->step = *stored;
    script->step.name = translate(script, stored->name);
    script->step.effects = effects;
    return &script->step;
}

takt_error takt_script_error(const takt_script *script) {
    return script->error;
}
