#include "transform/assembler.h"

#include "base/random.h"

void takt_assembler_begin(takt_assembler *assembler, uint32_t max_locals) {
    assembler->bytes.size = 0;
    assembler->frames.size = 0;
    assembler->added.size = 0;
    assembler->max_locals = max_locals;
    assembler->headroom = 0;
}

bool takt_assembler_failed(const takt_assembler *assembler) {
    return assembler->bytes.failed || assembler->frames.failed || assembler->added.failed;
}

void takt_assembler_free(takt_assembler *assembler) {
    takt_buffer_free(&assembler->bytes);
    takt_buffer_free(&assembler->frames);
    takt_buffer_free(&assembler->added);
}

static void emit_u8(takt_assembler *assembler, uint32_t opcode, uint32_t operand) {
    takt_put(&assembler->bytes, (uint8_t[]){(uint8_t)opcode, (uint8_t)operand}, 2);
}

static bool fits_byte(int32_t value) {
    return value >= INT8_MIN && value <= INT8_MAX;
}

static bool fits_short(int32_t value) {
    return value >= INT16_MIN && value <= INT16_MAX;
}

void takt_emit_int(takt_assembler *assembler, int32_t value) {
    if (value >= -1 && value <= 5)
        takt_emit(assembler, (uint32_t)(TAKT_OP_ICONST_0 + value));
    else if (fits_byte(value))
        emit_u8(assembler, TAKT_OP_BIPUSH, (uint32_t)value);
    else if (fits_short(value))
        takt_emit_u16(assembler, TAKT_OP_SIPUSH, (uint32_t)value);
    else
        takt_emit_u16(assembler, TAKT_OP_LDC_W,
                      takt_pool_add_integer(&assembler->file->pool, value));
}

static void emit_local(takt_assembler *assembler, uint32_t general, uint32_t first_short,
                       uint32_t slot) {
    if (slot < 4) {
        takt_emit(assembler, first_short + slot);
    } else if (slot <= UINT8_MAX) {
        emit_u8(assembler, general, slot);
    } else {
        takt_emit(assembler, TAKT_OP_WIDE);
        takt_emit_u16(assembler, general, slot);
    }
}

void takt_emit_load(takt_assembler *assembler, takt_kind kind, uint32_t slot) {
    emit_local(assembler, TAKT_OP_ILOAD + kind, TAKT_OP_ILOAD_0 + 4 * kind, slot);
}

void takt_emit_store(takt_assembler *assembler, takt_kind kind, uint32_t slot) {
    emit_local(assembler, TAKT_OP_ISTORE + kind, TAKT_OP_ISTORE_0 + 4 * kind, slot);
}

void takt_emit_increment(takt_assembler *assembler, uint32_t slot, int32_t amount) {
    if (slot <= UINT8_MAX && fits_byte(amount)) {
        takt_emit_u16(assembler, TAKT_OP_IINC, slot << 8 | (uint8_t)amount);
        return;
    }
    while (amount) {
        int32_t step = fits_short(amount) ? amount : amount < 0 ? INT16_MIN : INT16_MAX;
        takt_emit(assembler, TAKT_OP_WIDE);
        takt_emit_u16(assembler, TAKT_OP_IINC, slot);
        takt_put_u16(&assembler->bytes, (uint32_t)step);
        amount -= step;
    }
}

uint32_t takt_emit_new_local(takt_assembler *assembler, takt_type type) {
    uint32_t slot = assembler->max_locals;
    assembler->max_locals += takt_type_slots(type);
    takt_put(&assembler->added, &type, sizeof type);
    takt_assembler_need_stack(assembler, takt_type_slots(type));
    takt_emit_store(assembler, takt_kind_of_type(type), slot);
    return slot;
}

static uint16_t owner_of(takt_assembler *assembler, const takt_operation *operation) {
    if (!operation->owner)
        return assembler->file->this_class;
    return takt_pool_add_class(&assembler->file->pool, takt_bytes_of(operation->owner));
}

uint16_t takt_assembler_member(takt_assembler *assembler, const takt_operation *operation) {
    bool on_interface = operation->owner ? operation->on_interface
                                         : assembler->file->access & TAKT_ACCESS_INTERFACE;
    takt_pool_tag tag = on_interface ? TAKT_POOL_INTERFACE_METHOD : TAKT_POOL_METHOD;
    return takt_pool_add_member(
        &assembler->file->pool, operation->operand == TAKT_OPERAND_FIELD ? TAKT_POOL_FIELD : tag,
        owner_of(assembler, operation), operation->name, operation->descriptor);
}

void takt_emit_own_class(takt_assembler *assembler) {
    static const takt_operation for_name = {.operand = TAKT_OPERAND_METHOD,
                                            .owner = "java/lang/Class",
                                            .name = "forName",
                                            .descriptor = "(Ljava/lang/String;)Ljava/lang/Class;"};
    takt_class_file *file = assembler->file;
    if (file->major_version >= TAKT_FIRST_VERSION_WITH_CLASS_CONSTANTS) {
        takt_emit_u16(assembler, TAKT_OP_LDC_W, file->this_class);
        return;
    }
    takt_buffer dotted = {0};
    for (size_t i = 0; i < file->name.size; i++)
        takt_put_u8(&dotted, file->name.data[i] == '/' ? '.' : file->name.data[i]);
    assembler->bytes.failed |= dotted.failed;
    takt_emit_u16(assembler, TAKT_OP_LDC_W,
                  takt_pool_add_string(&file->pool, takt_written(&dotted)));
    takt_emit_u16(assembler, TAKT_OP_INVOKESTATIC, takt_assembler_member(assembler, &for_name));
    takt_buffer_free(&dotted);
}

void takt_emit_initialise_owner(takt_assembler *assembler) {
    takt_bytes type = takt_pool_member(&assembler->file->pool, assembler->member).descriptor;
    uint32_t slots = type.size ? takt_kind_slots(takt_kind_of(type.data[0])) : 1;
    takt_assembler_need_stack(assembler, slots);
    takt_emit_u16(assembler, TAKT_OP_GETSTATIC, assembler->member);
    takt_emit(assembler, slots == 2 ? TAKT_OP_POP2 : TAKT_OP_POP);
}

uint64_t takt_assembler_member_hash(const takt_assembler *assembler) {
    const takt_pool *pool = &assembler->file->pool;
    return assembler->member ? takt_hash_bytes(takt_pool_member(pool, assembler->member).name) : 0;
}

uint16_t takt_assembler_site(const takt_assembler *assembler) {
    uint64_t method = takt_hash_pair(takt_hash_bytes(assembler->file->name),
                                     takt_hash_bytes(assembler->method_name));
    return (uint16_t)takt_hash_pair(method,
                                    takt_assembler_member_hash(assembler) + assembler->opcode);
}

static void emit_operation(takt_assembler *assembler, const takt_operation *operation,
                           const uint32_t *copies) {
    takt_pool *pool = &assembler->file->pool;
    takt_bytes name = assembler->file->name;
    uint32_t number = (uint32_t)operation->number;
    switch (operation->operand) {
    case TAKT_OPERAND_NONE:
        takt_emit(assembler, operation->opcode);
        break;
    case TAKT_OPERAND_LOCAL:
        if (copies && number < TAKT_MOST_ARGUMENT_SLOTS && copies[number])
            number = copies[number];
        takt_emit_load(assembler, operation->opcode - TAKT_OP_ILOAD, number);
        break;
    case TAKT_OPERAND_INT:
        takt_emit_int(assembler, operation->number);
        break;
    case TAKT_OPERAND_CLASS:
        takt_emit_u16(assembler, operation->opcode, owner_of(assembler, operation));
        break;
    case TAKT_OPERAND_FIELD:
    case TAKT_OPERAND_METHOD:
        takt_emit_u16(assembler, operation->opcode, takt_assembler_member(assembler, operation));
        if (operation->opcode == TAKT_OP_INVOKEINTERFACE)
            takt_put_u16(&assembler->bytes, number << 8);
        break;
    case TAKT_OPERAND_FIELD_HASH:
        takt_emit_int(assembler, (int32_t)takt_assembler_member_hash(assembler));
        break;
    case TAKT_OPERAND_SITE:
        takt_emit_int(assembler, (int16_t)takt_assembler_site(assembler));
        break;
    case TAKT_OPERAND_OWN_NAME:
        takt_emit_u16(assembler, TAKT_OP_LDC_W, takt_pool_add_string(pool, name));
        break;
    case TAKT_OPERAND_OWN_HASH:
        takt_emit_u16(assembler, TAKT_OP_LDC2_W, takt_pool_add_long(pool, takt_hash_bytes(name)));
        break;
    }
}

void takt_emit_snippet(takt_assembler *assembler, const takt_snippet *snippet,
                       const uint32_t *copies) {
    takt_assembler_need_stack(assembler, (uint32_t)snippet->peak);
    for (size_t i = 0; i < snippet->count; i++)
        emit_operation(assembler, &snippet->operations[i], copies);
}

void takt_emit_frame(takt_assembler *assembler, const takt_frame *frame, uint32_t added_count) {
    takt_buffer *frames = &assembler->frames;
    takt_placed_frame placed = {frame, takt_assembler_pc(assembler), added_count};
    if (frames->size && ((takt_placed_frame *)(frames->data + frames->size))[-1].pc == placed.pc)
        frames->size -= sizeof placed;
    takt_put(frames, &placed, sizeof placed);
}
