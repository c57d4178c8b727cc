#include "agent/jvm/structs.h"

#include <string.h>

#include "agent/jvm/jvm.h"

static bool read_symbol(const char *name, void *value, size_t size) {
    const void *address = takt_jvm_symbol(name);
    if (address)
        memcpy(value, address, size);
    return address != NULL;
}

static bool read_number(const char *name, uint64_t *number) {
    return read_symbol(name, number, sizeof *number);
}

char *takt_struct_pointer(const void *structure, uint64_t offset) {
    char *pointer;
    memcpy(&pointer, (const char *)structure + offset, sizeof pointer);
    return pointer;
}

bool takt_struct_find(const char *type, const char *name, takt_struct_field *field) {
    const char *entry;
    uint64_t stride, owner_at, name_at, type_at, offset_at, address_at;
    if (!read_symbol("gHotSpotVMStructs", &entry, sizeof entry) ||
        !read_number("gHotSpotVMStructEntryArrayStride", &stride) ||
        !read_number("gHotSpotVMStructEntryTypeNameOffset", &owner_at) ||
        !read_number("gHotSpotVMStructEntryFieldNameOffset", &name_at) ||
        !read_number("gHotSpotVMStructEntryTypeStringOffset", &type_at) ||
        !read_number("gHotSpotVMStructEntryOffsetOffset", &offset_at) ||
        !read_number("gHotSpotVMStructEntryAddressOffset", &address_at))
        return false;
    for (; entry && takt_struct_pointer(entry, owner_at); entry += stride) {
        if (strcmp(takt_struct_pointer(entry, owner_at), type) == 0 &&
            strcmp(takt_struct_pointer(entry, name_at), name) == 0) {
            field->type = takt_struct_pointer(entry, type_at);
            field->address = takt_struct_pointer(entry, address_at);
            memcpy(&field->offset, entry + offset_at, sizeof field->offset);
            return true;
        }
    }
    return false;
}

uint64_t takt_struct_size(const char *type) {
    const char *entry;
    uint64_t stride, name_at, size_at, size = 0;
    if (!read_symbol("gHotSpotVMTypes", &entry, sizeof entry) ||
        !read_number("gHotSpotVMTypeEntryArrayStride", &stride) ||
        !read_number("gHotSpotVMTypeEntryTypeNameOffset", &name_at) ||
        !read_number("gHotSpotVMTypeEntrySizeOffset", &size_at))
        return 0;
    for (; entry && !size && takt_struct_pointer(entry, name_at); entry += stride)
        if (strcmp(takt_struct_pointer(entry, name_at), type) == 0)
            memcpy(&size, entry + size_at, sizeof size);
    return size;
}
