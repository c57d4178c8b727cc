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

uint32_t takt_receiver_offer(takt_assembler *assembler, const takt_code *code, uint32_t index,
                             const takt_snippet *snippet) {
    takt_bytes descriptor = callee_of(code, index).descriptor;
    size_t at = 1;
    if (code->instructions[index].opcode == TAKT_OP_INVOKESTATIC)
        at += takt_type_length(descriptor, at);
    takt_kind kinds[TAKT_MOST_ARGUMENT_SLOTS];
    size_t count = 0;
    for (; descriptor.data[at] != ')'; at += takt_type_length(descriptor, at))
        kinds[count++] = takt_kind_of(descriptor.data[at]);

    uint32_t slot = assembler->max_locals + 1;
    for (size_t i = count; i-- > 0; slot += takt_kind_slots(kinds[i]))
        takt_emit_store(assembler, kinds[i], slot);
    uint32_t used = slot - assembler->max_locals;
    takt_emit(assembler, TAKT_OP_DUP);
    takt_emit_snippet(assembler, snippet, NULL);
    takt_emit_store(assembler, TAKT_KIND_INT, assembler->max_locals);
    for (size_t i = 0; i < count; i++)
        takt_emit_load(assembler, kinds[i], slot -= takt_kind_slots(kinds[i]));
    return used;
}
