#include "transform/volatiles.h"

typedef enum field_sort {
    FIELD_PLAIN,
    FIELD_OWN_VOLATILE,
    FIELD_FOREIGN_VOLATILE,
} field_sort;

struct takt_volatiles {
    uint32_t count;
    /* A field_sort for each index of the pool. */
    uint8_t sorts[];
};

void takt_volatiles_declare(const takt_class_file *file, const takt_plan *plan) {
    if (!plan->declare_volatile)
        return;
    for (takt_reader reader = takt_reader_of(file->fields.bytes); reader.left;) {
        takt_member field = takt_read_member(&reader, &file->pool);
        if (field.access & TAKT_ACCESS_VOLATILE)
            plan->declare_volatile(plan->field_context, file->name, field.name);
    }
}

static bool is_racy(const takt_plan *plan, takt_bytes name) {
    return plan->racy_field && takt_bytes_are(name, plan->racy_field);
}

static field_sort sort_of(const takt_class_file *file, const takt_plan *plan, uint32_t index) {
    takt_member_name wanted = takt_pool_member(&file->pool, index);
    takt_member field = takt_class_file_field(file, wanted);
    if (field.bytes.size)
        return field.access & TAKT_ACCESS_VOLATILE || is_racy(plan, field.name) ? FIELD_OWN_VOLATILE
                                                                                : FIELD_PLAIN;
    if (takt_bytes_equal(wanted.owner, file->name))
        wanted.owner = takt_pool_class_name(&file->pool, file->super_class);
    return plan->is_volatile && plan->is_volatile(plan->field_context, wanted.owner, wanted.name)
               ? FIELD_FOREIGN_VOLATILE
               : FIELD_PLAIN;
}

const takt_volatiles *takt_volatiles_find(const takt_class_file *file, const takt_plan *plan,
                                          takt_arena *arena, bool *failed) {
    takt_volatiles *found = NULL;
    for (uint32_t index = 1; index < file->pool.count; index++) {
        if (takt_pool_tag_at(&file->pool, index) != TAKT_POOL_FIELD)
            continue;
        field_sort sort = sort_of(file, plan, index);
        if (sort == FIELD_PLAIN)
            continue;
        if (!found)
            found = takt_arena_alloc(arena, sizeof *found + file->pool.count, 1);
        if (!found) {
            *failed = true;
            break;
        }
        found->count = file->pool.count;
        found->sorts[index] = (uint8_t)sort;
    }
    return found;
}

bool takt_volatiles_hooked_at(const takt_volatiles *volatiles, const takt_code *code,
                              takt_hook_kind kind, uint32_t pc) {
    const uint8_t *at = code->bytes.data + pc;
    bool writes = kind == TAKT_HOOK_VOLATILE_WRITE;
    if (*at != (writes ? TAKT_OP_PUTFIELD : TAKT_OP_GETFIELD) &&
        *at != (writes ? TAKT_OP_PUTSTATIC : TAKT_OP_GETSTATIC))
        return false;
    uint16_t index = takt_u16(at + 1);
    field_sort sort = index < volatiles->count ? volatiles->sorts[index] : FIELD_PLAIN;
    if (sort != FIELD_OWN_VOLATILE)
        return sort == FIELD_FOREIGN_VOLATILE;
    /* No other thread can see a class, or an object, that is still being set up. */
    return !takt_bytes_are(code->method.name, "<clinit>") &&
           !(*at == TAKT_OP_PUTFIELD && takt_code_is_constructor(code));
}

bool takt_volatiles_hooked_in(const takt_volatiles *volatiles, const takt_code *code,
                              takt_hook_kind kind) {
    for (uint32_t pc = 0, size = 1; pc < code->bytes.size && size; pc += size) {
        size = takt_instruction_size(code->bytes, pc);
        if (size && takt_volatiles_hooked_at(volatiles, code, kind, pc))
            return true;
    }
    return false;
}
