#include "transform/receiver.h"

static takt_member_name callee_of(const takt_code *code, uint32_t index) {
    return takt_pool_member(&code->file->pool, takt_code_constant(code, index));
}

bool takt_receiver_is_offered(const takt_code *code, uint32_t index, bool is_static) {
    uint8_t opcode = code->instructions[index].opcode;
    takt_member_name callee = callee_of(code, index);
    takt_signature signature;
    if (!takt_signature_read(callee.descriptor, &signature))
        return false;
    if (is_static)
        return opcode == TAKT_OP_INVOKESTATIC && signature.argument_slots &&
               takt_kind_of(callee.descriptor.data[1]) == TAKT_KIND_REFERENCE;
    return (opcode == TAKT_OP_INVOKEVIRTUAL || opcode == TAKT_OP_INVOKEINTERFACE) &&
           !takt_bytes_are(callee.owner, "java/lang/invoke/VarHandle") &&
           !takt_bytes_are(callee.owner, "java/lang/invoke/MethodHandle");
}

void takt_arguments_put_aside(takt_assembler *assembler, const takt_code *code, uint32_t index,
                              takt_arguments_aside *aside) {
    takt_bytes descriptor = callee_of(code, index).descriptor;
    size_t at = 1;
    if (code->instructions[index].opcode == TAKT_OP_INVOKESTATIC)
        at += takt_type_length(descriptor, at);
    for (aside->count = 0; descriptor.data[at] != ')'; at += takt_type_length(descriptor, at))
        aside->kinds[aside->count++] = takt_kind_of(descriptor.data[at]);
    aside->end = assembler->max_locals + 1;
    for (size_t i = aside->count; i-- > 0; aside->end += takt_kind_slots(aside->kinds[i]))
        takt_emit_store(assembler, aside->kinds[i], aside->end);
}

uint32_t takt_arguments_put_back(takt_assembler *assembler, const takt_arguments_aside *aside) {
    uint32_t slot = aside->end;
    for (size_t i = 0; i < aside->count; i++)
        takt_emit_load(assembler, aside->kinds[i], slot -= takt_kind_slots(aside->kinds[i]));
    return aside->end - assembler->max_locals;
}

uint32_t takt_receiver_offer(takt_assembler *assembler, const takt_code *code, uint32_t index,
                             const takt_snippet *snippet) {
    takt_arguments_aside aside;
    takt_arguments_put_aside(assembler, code, index, &aside);
    takt_emit(assembler, TAKT_OP_DUP);
    takt_emit_snippet(assembler, snippet, NULL);
    takt_emit_store(assembler, TAKT_KIND_INT, assembler->max_locals);
    return takt_arguments_put_back(assembler, &aside);
}
