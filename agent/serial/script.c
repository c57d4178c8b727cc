#include "agent/serial/script.h"

#include <stdlib.h>

#include "agent/jvm/names.h"

struct takt_script {
    const takt_trace_reader *reader;
    takt_step_cursor *cursor;
    takt_name *names; /* by the trace's number; 0 until it is first met */
    takt_step step;
    takt_buffer effects;
    takt_error error;
};

takt_error takt_script_new(const takt_run *run, takt_script **out) {
    const takt_trace_reader *reader = takt_run_reader(run);
    takt_script *script = calloc(1, sizeof *script);
    *out = script;
    if (!script)
        return takt_error_no_memory();
    script->reader = reader;
    script->names =
        calloc((size_t)takt_trace_reader_summary(reader)->name_count + 1, sizeof *script->names);
    return script->names ? takt_step_cursor_new(reader, &script->cursor) : takt_error_no_memory();
}

void takt_script_free(takt_script *script) {
    if (!script)
        return;
    takt_step_cursor_free(script->cursor);
    takt_buffer_free(&script->effects);
    takt_error_free(script->error);
    free(script->names);
    free(script);
}

static takt_name translate(takt_script *script, takt_name name) {
    if (name && !script->names[name])
        script->names[name] = takt_name_of(takt_trace_reader_name(script->reader, name));
    return script->names[name];
}

const takt_step *takt_script_next(takt_script *script) {
    const takt_step *stored = NULL;
    if (!script->error)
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
