#include "transform/constructor.h"

enum {
    MOST_WAITING = 256
};

/* Compilers nest each `new` and its constructor call like brackets, so a constructor call that
 * closes no `new` is the one on `this`. Each frame says afresh which are open. */
typedef struct progress {
    bool unbuilt;
    uint32_t waiting;
} progress;

static bool collect_waiting(takt_types types, uint16_t *seen, uint32_t *count) {
    for (uint32_t i = 0; i < types.count; i++) {
        if (types.items[i].tag != TAKT_TYPE_UNBUILT)
            continue;
        uint32_t at = 0;
        while (at < *count && seen[at] != types.items[i].detail)
            at++;
        if (at == MOST_WAITING)
            return false;
        seen[at] = types.items[i].detail;
        *count += at == *count;
    }
    return true;
}

static bool resume_at_frame(progress *state, const takt_frame *frame) {
    takt_types locals = frame->locals;
    *state = (progress){.unbuilt = locals.count && locals.items[0].tag == TAKT_TYPE_UNBUILT_THIS};
    for (uint32_t i = 1; i < locals.count; i++) {
        if (locals.items[i].tag == TAKT_TYPE_UNBUILT_THIS && !state->unbuilt)
            return false;
    }
    uint16_t seen[MOST_WAITING];
    return collect_waiting(locals, seen, &state->waiting) &&
           collect_waiting(frame->stack, seen, &state->waiting);
}

static bool pass_special_call(progress *state, const takt_code *code, uint32_t index) {
    const takt_class_file *file = code->file;
    takt_member_name callee = takt_pool_member(&file->pool, takt_code_constant(code, index));
    if (!takt_bytes_are(callee.name, "<init>"))
        return true;
    if (state->waiting) {
        state->waiting--;
        return true;
    }
    bool was_unbuilt = state->unbuilt;
    state->unbuilt = false;
    return was_unbuilt && takt_class_file_is_own_or_super(file, callee.owner);
}

bool takt_constructor_stages(const takt_code *code, const takt_frames *frames, uint8_t *stages) {
    progress state = {.unbuilt = true};
    for (uint32_t i = 0; i < code->count; i++) {
        const takt_instruction *instruction = &code->instructions[i];
        if (frames->at[i] && !resume_at_frame(&state, frames->at[i]))
            return false;
        stages[i] = state.unbuilt ? TAKT_STAGE_UNBUILT : TAKT_STAGE_BUILT;
        if (state.unbuilt &&
            ((instruction->traits & TAKT_RETURNS) || takt_code_overwrites_this(code, instruction)))
            return false;
        state.waiting += instruction->opcode == TAKT_OP_NEW;
        if (instruction->opcode == TAKT_OP_INVOKESPECIAL && !pass_special_call(&state, code, i))
            return false;
        if (stages[i] == TAKT_STAGE_UNBUILT && !state.unbuilt)
            stages[i] = TAKT_STAGE_BUILDING;
    }
    return true;
}
