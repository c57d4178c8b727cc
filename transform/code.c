#include "transform/code.h"

#include "base/glob.h"

takt_error takt_code_open(takt_code *code, takt_class_file *file, takt_member method) {
    *code = (takt_code){.file = file, .method = method};
    code->attribute = takt_find_attribute(method.attributes, &file->pool, "Code");
    if (!code->attribute.body.data)
        return TAKT_OK;
    takt_reader reader = takt_reader_of(code->attribute.body);
    code->max_stack = takt_read_u16(&reader);
    code->max_locals = takt_read_u16(&reader);
    code->bytes = takt_read_bytes(&reader, takt_read_u32(&reader));
    code->handlers.count = takt_read_u16(&reader);
    code->handlers.bytes =
        takt_read_bytes(&reader, (size_t)code->handlers.count * TAKT_HANDLER_SIZE);
    code->attributes = takt_read_attributes(&reader);
    if (reader.failed || reader.left || !code->bytes.size || code->bytes.size > TAKT_LARGEST_CODE)
        return takt_error_new("its code has the wrong length");
    return TAKT_OK;
}

static takt_error split(takt_code *code) {
    takt_bytes bytes = code->bytes;
    uint32_t count = 0;
    for (uint32_t pc = 0; pc < bytes.size; count++) {
        uint32_t size = takt_instruction_size(bytes, pc);
        if (size == 0)
            return takt_error_new("the instruction at %u is unknown or cut short", pc);
        uint8_t opcode = bytes.data[pc + (bytes.data[pc] == TAKT_OP_WIDE)];
        code->instructions[count] = (takt_instruction){
            .pc = (uint16_t)pc, .opcode = opcode, .traits = takt_opcodes[opcode].traits};
        code->index_at[pc++] = (uint16_t)count;
        while (--size)
            code->index_at[pc++] = (uint16_t)count;
    }
    code->instructions[count].pc = (uint16_t)bytes.size;
    code->index_at[bytes.size] = (uint16_t)count;
    code->count = count;
    return TAKT_OK;
}

static bool mark_target(takt_code *code, uint32_t from, int64_t pc, uint8_t how) {
    if (!takt_code_begins_at(code, pc))
        return false;
    uint16_t target = code->index_at[pc];
    code->instructions[target].reached |= how | (target <= from ? TAKT_LOOP_HEAD : 0);
    code->instructions[from].target = target;
    return true;
}

static bool link_jump(takt_code *code, uint32_t index) {
    const takt_instruction *jump = &code->instructions[index];
    const uint8_t *operand = code->bytes.data + jump->pc + 1;
    int64_t offset =
        jump->opcode >= TAKT_OP_GOTO_W ? takt_s32(operand) : (int16_t)takt_u16(operand);
    code->has_subroutines |= jump->opcode == TAKT_OP_JSR || jump->opcode == TAKT_OP_JSR_W;
    return mark_target(code, index, jump->pc + offset, TAKT_JUMP_TARGET);
}

static bool link_switch(takt_code *code, uint32_t index) {
    takt_switch cases = takt_code_switch(code, index);
    for (uint32_t i = 0; i < cases.target_count; i++) {
        if (!mark_target(code, index, takt_switch_target_pc(&cases, i), TAKT_SWITCH_TARGET))
            return false;
    }
    return true;
}

static takt_error link_jumps(takt_code *code) {
    for (uint32_t i = 0; i < code->count; i++) {
        uint8_t traits = code->instructions[i].traits;
        if (((traits & TAKT_JUMPS) && !link_jump(code, i)) ||
            ((traits & TAKT_SWITCHES) && !link_switch(code, i)))
            return takt_error_new("the jump at %u lands on no instruction",
                                  code->instructions[i].pc);
    }
    return TAKT_OK;
}

static takt_error link_handlers(takt_code *code) {
    for (size_t i = 0; i < code->handlers.count; i++) {
        const uint8_t *row = code->handlers.bytes.data + i * TAKT_HANDLER_SIZE;
        uint16_t start = takt_u16(row);
        uint16_t end = takt_u16(row + 2);
        uint16_t handler = takt_u16(row + 4);
        if (start >= end || !takt_code_begins_at(code, start) ||
            !takt_code_begins_at(code, handler) ||
            (end != code->bytes.size && !takt_code_begins_at(code, end)))
            return takt_error_new("exception handler %zu does not fit the code", i);
        code->instructions[code->index_at[handler]].reached |= TAKT_HANDLER;
    }
    return TAKT_OK;
}

takt_error takt_code_decode(takt_code *code, takt_arena *arena) {
    if (!takt_signature_read(code->method.descriptor, &code->signature))
        return takt_error_new("its descriptor is malformed");
    code->instructions = takt_arena_alloc(arena, code->bytes.size + 1, sizeof *code->instructions);
    code->index_at = takt_arena_alloc(arena, code->bytes.size + 1, sizeof *code->index_at);
    if (!code->instructions || !code->index_at)
        return takt_error_no_memory();
    takt_error error = split(code);
    if (!error)
        error = link_jumps(code);
    return error ? error : link_handlers(code);
}

bool takt_code_calls_any(const takt_code *code, const bool *methods) {
    for (uint32_t pc = 0, size = 1; pc < code->bytes.size && size; pc += size) {
        const uint8_t *at = code->bytes.data + pc;
        size = takt_instruction_size(code->bytes, pc);
        if (size && (takt_opcodes[*at].traits & TAKT_CALLS) &&
            takt_u16(at + 1) < code->file->pool.count && methods[takt_u16(at + 1)])
            return true;
    }
    return false;
}

bool takt_code_has_opcode(const takt_code *code, uint8_t opcode) {
    if (!memchr(code->bytes.data, opcode, code->bytes.size))
        return false;
    for (uint32_t pc = 0, size = 1; pc < code->bytes.size && size; pc += size) {
        if (code->bytes.data[pc] == opcode)
            return true;
        size = takt_instruction_size(code->bytes, pc);
    }
    return false;
}

bool takt_code_catches(const takt_code *code, const char *glob, int32_t pc) {
    for (size_t i = 0; i < code->handlers.count; i++) {
        const uint8_t *row = code->handlers.bytes.data + i * TAKT_HANDLER_SIZE;
        if (pc >= 0 && pc != takt_u16(row + 4))
            continue;
        takt_bytes caught = takt_pool_class_name(&code->file->pool, takt_u16(row + 6));
        if (caught.size && takt_glob_matches(glob, (const char *)caught.data, caught.size))
            return true;
    }
    return false;
}

bool takt_code_calls_root_constructor(const takt_code *code, uint32_t index) {
    if (code->instructions[index].opcode != TAKT_OP_INVOKESPECIAL)
        return false;
    takt_member_name callee = takt_pool_member(&code->file->pool, takt_code_constant(code, index));
    return takt_bytes_are(callee.owner, "java/lang/Object") &&
           takt_bytes_are(callee.name, "<init>");
}

bool takt_code_overwrites_this(const takt_code *code, const takt_instruction *instruction) {
    if (!(instruction->traits & TAKT_STORES))
        return false;
    const uint8_t *at = code->bytes.data + instruction->pc;
    if (instruction->opcode >= TAKT_OP_ISTORE_0)
        return (instruction->opcode - TAKT_OP_ISTORE_0) % 4 == 0;
    return (*at == TAKT_OP_WIDE ? takt_u16(at + 2) : at[1]) == 0;
}

bool takt_code_keeps_this(const takt_code *code) {
    bool keeps = !(code->method.access & TAKT_ACCESS_STATIC);
    for (uint32_t i = 0; keeps && i < code->count; i++)
        keeps = !takt_code_overwrites_this(code, &code->instructions[i]);
    return keeps;
}

takt_switch takt_code_switch(const takt_code *code, uint32_t index) {
    const takt_instruction *instruction = &code->instructions[index];
    uint32_t table = takt_switch_table(instruction->pc);
    uint32_t size = instruction[1].pc - table;
    bool is_dense = instruction->opcode == TAKT_OP_TABLESWITCH;
    return (takt_switch){.table = code->bytes.data + table,
                         .pc = instruction->pc,
                         .target_count = 1 + (is_dense ? (size - 12) / 4 : (size - 8) / 8),
                         .stride = is_dense ? 4 : 8};
}
