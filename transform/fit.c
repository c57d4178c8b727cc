#include "transform/fit.h"

takt_type takt_argument_at(const takt_frames *frames, uint32_t slot) {
    takt_types arguments = frames->entry.locals;
    for (uint32_t i = 0, at = 0; i < arguments.count; at += takt_type_slots(arguments.items[i++])) {
        if (at == slot)
            return arguments.items[i];
    }
    return (takt_type){TAKT_TYPE_TOP, 0};
}

static takt_kind loaded_kind(const takt_operation *load) {
    return load->opcode - TAKT_OP_ILOAD;
}

bool takt_snippet_loads_only_arguments(const takt_snippet *snippet, const takt_frames *frames) {
    for (size_t i = 0; i < snippet->count; i++) {
        const takt_operation *load = &snippet->operations[i];
        if (load->operand == TAKT_OPERAND_LOCAL &&
            takt_kind_of_type(takt_argument_at(frames, (uint32_t)load->number)) !=
                loaded_kind(load))
            return false;
    }
    return true;
}

static bool loads_only_locals(const takt_snippet *snippet, const takt_code *code,
                              const takt_frames *frames) {
    for (size_t i = 0; i < snippet->count; i++) {
        const takt_operation *load = &snippet->operations[i];
        if (load->operand != TAKT_OPERAND_LOCAL)
            continue;
        uint32_t slot = (uint32_t)load->number;
        takt_kind argument = takt_kind_of_type(takt_argument_at(frames, slot));
        if (slot + takt_kind_slots(loaded_kind(load)) > code->max_locals ||
            (argument != TAKT_KIND_VOID && argument != loaded_kind(load)))
            return false;
    }
    return true;
}

static bool loads_unbuilt_this(const takt_snippet *snippet, const takt_frames *frames) {
    for (size_t i = 0; i < snippet->count; i++) {
        const takt_operation *load = &snippet->operations[i];
        if (load->operand == TAKT_OPERAND_LOCAL &&
            takt_argument_at(frames, (uint32_t)load->number).tag == TAKT_TYPE_UNBUILT_THIS)
            return true;
    }
    return false;
}

/* Whether the row's code takes and gives as much as each call that it replaces. */
static bool stands_in_for_calls(const takt_selected *selected, const takt_code *code) {
    for (uint32_t i = 0; i < code->count; i++) {
        const takt_instruction *call = &code->instructions[i];
        uint16_t callee = call->traits & TAKT_CALLS ? takt_code_constant(code, i) : 0;
        takt_signature signature;
        if (!callee || callee >= code->file->pool.count || !selected->calls[callee] ||
            !takt_signature_read(takt_pool_member(&code->file->pool, callee).descriptor,
                                 &signature))
            continue;
        uint32_t taken = signature.argument_slots + (call->opcode != TAKT_OP_INVOKESTATIC);
        if (selected->row->code.effect !=
            (int32_t)takt_kind_slots(signature.result) - (int32_t)taken)
            return false;
    }
    return true;
}

bool takt_row_fits(const takt_selected *selected, const takt_code *code,
                   const takt_frames *frames) {
    const takt_row *row = selected->row;
    if (row->kind == TAKT_HOOK_REPLACE_CALL && !stands_in_for_calls(selected, code))
        return false;
    if (row->kind == TAKT_HOOK_GUARD &&
        (takt_code_is_constructor(code) ||
         row->exit_code.effect != (int32_t)takt_kind_slots(code->signature.result)))
        return false;
    if (row->kind != TAKT_HOOK_ENTRY && row->kind != TAKT_HOOK_GUARD &&
        row->kind != TAKT_HOOK_AROUND)
        return loads_only_locals(&row->code, code, frames) &&
               loads_only_locals(&row->exit_code, code, frames);
    return takt_snippet_loads_only_arguments(&row->code, frames) &&
           takt_snippet_loads_only_arguments(&row->exit_code, frames) &&
           !loads_unbuilt_this(&row->exit_code, frames);
}
