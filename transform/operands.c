#include "transform/operands.h"

#include <string.h>

#include "base/random.h"
#include "transform/accesses.h"
#include "transform/constructor.h"
#include "transform/receiver.h"

enum {
    SHOWN_SLOTS = 3
};

static uint64_t mix(uint64_t hash, takt_bytes text) {
    return takt_hash_pair(hash, takt_hash_bytes(text));
}

static takt_site site_at(const takt_operands *operands, uint32_t index, takt_member_name member) {
    const takt_code *code = operands->code;
    uint8_t opcode = code->instructions[index].opcode;
    uint64_t place = mix(mix(takt_hash_pair(index, opcode), member.owner), member.name);
    return (takt_site){
        .id = mix(mix(mix(place, code->file->name), code->method.name), code->method.descriptor),
        .short_id = takt_assembler_site(operands->assembler),
        .method = code->method.name,
        .owner = member.owner,
        .name = member.name,
        .is_write = takt_access_is_write(opcode),
        .is_static = opcode == TAKT_OP_GETSTATIC || opcode == TAKT_OP_PUTSTATIC,
    };
}

/* The verifier lets no method have an object before its constructor has called another. */
static bool may_be_unbuilt(takt_operands *operands, uint32_t index) {
    const takt_code *code = operands->code;
    if (!takt_code_is_constructor(code))
        return false;
    if (!operands->stages) {
        operands->stages = takt_arena_alloc(operands->arena, code->count, 1);
        if (operands->stages && !takt_constructor_stages(code, operands->frames, operands->stages))
            memset(operands->stages, TAKT_STAGE_UNBUILT, code->count);
    }
    return !operands->stages || operands->stages[index] != TAKT_STAGE_BUILT;
}

static takt_kind kind_stored(uint8_t opcode, takt_bytes descriptor) {
    if (opcode == TAKT_OP_PUTFIELD)
        return takt_kind_of(descriptor.data[0]);
    takt_kind kind = (takt_kind)(opcode - TAKT_OP_IASTORE);
    return kind <= TAKT_KIND_REFERENCE ? kind : TAKT_KIND_INT;
}

/* Takes the value that is to be stored off the holder, and gives its kind. */
static takt_kind uncover_holder(takt_assembler *assembler, takt_bytes descriptor) {
    if (!takt_access_is_write(assembler->opcode) || assembler->opcode == TAKT_OP_PUTSTATIC)
        return TAKT_KIND_VOID;
    takt_kind kind = kind_stored(assembler->opcode, descriptor);
    takt_emit_store(assembler, kind, assembler->max_locals + 1);
    return kind;
}

/* Returns how many locals that has taken. */
static uint32_t cover_holder(takt_assembler *assembler, takt_kind kind) {
    if (kind != TAKT_KIND_VOID)
        takt_emit_load(assembler, kind, assembler->max_locals + 1);
    return 1 + takt_kind_slots(kind);
}

static void emit_first_argument(takt_assembler *assembler, const takt_arguments_aside *aside) {
    if (aside->count && aside->kinds[0] == TAKT_KIND_REFERENCE)
        takt_emit_load(assembler, TAKT_KIND_REFERENCE, aside->end - 1);
    else
        takt_emit(assembler, TAKT_OP_ACONST_NULL);
}

static bool is_virtual_call(const takt_assembler *assembler, takt_member_name callee) {
    takt_signature signature;
    return (assembler->opcode == TAKT_OP_INVOKEVIRTUAL ||
            assembler->opcode == TAKT_OP_INVOKEINTERFACE) &&
           takt_signature_read(callee.descriptor, &signature);
}

static takt_member_name member_in_hand(const takt_assembler *assembler) {
    return assembler->member ? takt_pool_member(&assembler->file->pool, assembler->member)
                             : (takt_member_name){0};
}

static uint32_t show_access(takt_operands *operands, const takt_row *row, uint32_t index,
                            takt_member_name member) {
    takt_assembler *assembler = operands->assembler;
    takt_class_file *file = assembler->file;
    uint8_t opcode = assembler->opcode;
    bool is_element = opcode < TAKT_OP_GETSTATIC;
    takt_site site = site_at(operands, index, member);
    if ((!is_element && !member.descriptor.size) ||
        (site.is_static && file->major_version < TAKT_FIRST_VERSION_WITH_CLASS_CONSTANTS) ||
        (opcode == TAKT_OP_PUTFIELD && may_be_unbuilt(operands, index)))
        return 0;
    takt_member own = is_element ? (takt_member){0} : takt_class_file_field(file, member);
    site.is_own = own.bytes.size > 0;
    site.own_access = own.access;
    int32_t number = row->number_site(&site);
    if (number < 0)
        return 0;

    takt_kind kind = uncover_holder(assembler, member.descriptor);
    if (site.is_static) {
        takt_emit_initialise_owner(assembler);
        takt_emit_u16(assembler, TAKT_OP_LDC_W,
                      takt_pool_member_class(&file->pool, assembler->member));
    } else {
        takt_emit(assembler, is_element ? TAKT_OP_DUP2 : TAKT_OP_DUP);
    }
    if (!is_element)
        takt_emit_int(assembler, 0);
    takt_emit_int(assembler, number);
    takt_emit_snippet(assembler, &row->code, NULL);
    return cover_holder(assembler, kind);
}

static uint32_t show_call(takt_operands *operands, const takt_row *row, uint32_t index,
                          takt_member_name callee) {
    takt_assembler *assembler = operands->assembler;
    if (!is_virtual_call(assembler, callee))
        return 0;
    takt_site site = site_at(operands, index, callee);
    int32_t number = row->number_site(&site);
    if (number < 0)
        return 0;
    takt_arguments_aside aside;
    takt_arguments_put_aside(assembler, operands->code, index, &aside);
    takt_emit(assembler, TAKT_OP_DUP);
    emit_first_argument(assembler, &aside);
    takt_emit_int(assembler, number);
    takt_emit_snippet(assembler, &row->code, NULL);
    return takt_arguments_put_back(assembler, &aside);
}

static uint32_t show_other_call(takt_operands *operands, const takt_row *row, uint32_t index,
                                takt_member_name callee) {
    takt_site site = site_at(operands, index, callee);
    int32_t number = row->number_site(&site);
    if (number >= 0) {
        takt_emit_int(operands->assembler, number);
        takt_emit_snippet(operands->assembler, &row->code, NULL);
    }
    return 0;
}

uint32_t takt_operands_show(takt_operands *operands, const takt_row *row, uint32_t index,
                            uint32_t taken) {
    takt_assembler *assembler = operands->assembler;
    takt_member_name member = member_in_hand(assembler);
    takt_assembler_need_stack(assembler, taken + SHOWN_SLOTS + (uint32_t)row->code.peak);
    if (row->kind == TAKT_HOOK_SEE_OTHER_CALL)
        return show_other_call(operands, row, index, member);
    return row->kind == TAKT_HOOK_SEE_CALL ? show_call(operands, row, index, member)
                                           : show_access(operands, row, index, member);
}

static uint32_t give_argument(takt_operands *operands, const takt_snippet *code, uint32_t index) {
    takt_assembler *assembler = operands->assembler;
    takt_arguments_aside aside;
    takt_arguments_put_aside(assembler, operands->code, index, &aside);
    emit_first_argument(assembler, &aside);
    takt_emit_int(assembler, 0);
    takt_emit_snippet(assembler, code, NULL);
    return takt_arguments_put_back(assembler, &aside);
}

uint32_t takt_operands_give_holder(takt_operands *operands, const takt_snippet *code,
                                   uint32_t index, uint32_t taken) {
    takt_assembler *assembler = operands->assembler;
    takt_member_name member = member_in_hand(assembler);
    uint8_t opcode = assembler->opcode;
    takt_assembler_need_stack(assembler, taken + SHOWN_SLOTS + (uint32_t)code->peak);
    if (!taken && is_virtual_call(assembler, member))
        return give_argument(operands, code, index);
    bool is_element = opcode < TAKT_OP_GETSTATIC;
    bool has_holder =
        is_element || (member.descriptor.size &&
                       (opcode == TAKT_OP_GETFIELD ||
                        (opcode == TAKT_OP_PUTFIELD && !may_be_unbuilt(operands, index))));
    takt_kind kind = has_holder ? uncover_holder(assembler, member.descriptor) : TAKT_KIND_VOID;
    takt_emit(assembler, is_element   ? TAKT_OP_DUP2
                         : has_holder ? TAKT_OP_DUP
                                      : TAKT_OP_ACONST_NULL);
    if (!is_element)
        takt_emit_int(assembler, takt_opcode_is_access(opcode)
                                     ? (int32_t)takt_assembler_member_hash(assembler)
                                     : 0);
    takt_emit_snippet(assembler, code, NULL);
    return cover_holder(assembler, kind);
}
