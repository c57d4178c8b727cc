#include "agent/jvm/flags.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "agent/jvm/jvm.h"

static bool read_symbol(const char *name, void *value, size_t size) {
    const void *address = takt_jvm_symbol(name);
    if (address)
        memcpy(value, address, size);
    return address != NULL;
}

static char *pointer_at(const char *base, uint64_t offset) {
    char *pointer;
    memcpy(&pointer, base + offset, sizeof pointer);
    return pointer;
}

static bool is_flag_type(const char *type) {
    return strcmp(type, "JVMFlag") == 0 || strcmp(type, "Flag") == 0;
}

/* Reads one column, named by the symbol that holds its offset, of a field of the flag type. */
static bool read_field_column(const char *field, const char *column, void *value, size_t size) {
    const char *entry;
    uint64_t stride, type_at, field_at, column_at;
    if (!read_symbol("gHotSpotVMStructs", &entry, sizeof entry) ||
        !read_symbol("gHotSpotVMStructEntryArrayStride", &stride, sizeof stride) ||
        !read_symbol("gHotSpotVMStructEntryTypeNameOffset", &type_at, sizeof type_at) ||
        !read_symbol("gHotSpotVMStructEntryFieldNameOffset", &field_at, sizeof field_at) ||
        !read_symbol(column, &column_at, sizeof column_at))
        return false;
    for (; entry && pointer_at(entry, type_at); entry += stride) {
        if (is_flag_type(pointer_at(entry, type_at)) &&
            strcmp(pointer_at(entry, field_at), field) == 0) {
            memcpy(value, entry + column_at, size);
            return true;
        }
    }
    return false;
}

static uint64_t flag_size(void) {
    const char *entry;
    uint64_t stride, type_at, size_at, size = 0;
    if (!read_symbol("gHotSpotVMTypes", &entry, sizeof entry) ||
        !read_symbol("gHotSpotVMTypeEntryArrayStride", &stride, sizeof stride) ||
        !read_symbol("gHotSpotVMTypeEntryTypeNameOffset", &type_at, sizeof type_at) ||
        !read_symbol("gHotSpotVMTypeEntrySizeOffset", &size_at, sizeof size_at))
        return 0;
    for (; entry && !size && pointer_at(entry, type_at); entry += stride)
        if (is_flag_type(pointer_at(entry, type_at)))
            memcpy(&size, entry + size_at, sizeof size);
    return size;
}

/* Where the flag keeps its value, or NULL. */
static void *find_flag(const char *name) {
    static const char ADDRESS[] = "gHotSpotVMStructEntryAddressOffset";
    static const char OFFSET[] = "gHotSpotVMStructEntryOffsetOffset";
    const char *flags;
    const size_t *count;
    uint64_t name_at, address_at;
    uint64_t size = flag_size();
    if (!size || !read_field_column("flags", ADDRESS, &flags, sizeof flags) ||
        !read_field_column("numFlags", ADDRESS, &count, sizeof(void *)) ||
        !read_field_column("_name", OFFSET, &name_at, sizeof name_at) ||
        !read_field_column("_addr", OFFSET, &address_at, sizeof address_at))
        return NULL;
    const char *flag = pointer_at(flags, 0);
    for (size_t i = 0; i < *count; i++, flag += size) {
        const char *flag_name = pointer_at(flag, name_at);
        if (flag_name && strcmp(flag_name, name) == 0)
            return pointer_at(flag, address_at);
    }
    return NULL;
}

void takt_flag_get(const char *name, void *value, size_t size) {
    const void *flag = find_flag(name);
    if (flag)
        memcpy(value, flag, size);
}

bool takt_flag_set(const char *name, bool value) {
    bool *flag = find_flag(name);
    if (flag)
        *flag = value;
    return flag != NULL;
}

void takt_flag_scale(const char *name, int percent) {
    /* JDKs differ on whether such a flag has 32 bits or 64; the low ones come first in both. */
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the low half must come first");
    int32_t *flag = find_flag(name);
    if (flag && *flag > 0 && *flag <= INT32_MAX / percent)
        *flag = *flag * percent / 100;
}
