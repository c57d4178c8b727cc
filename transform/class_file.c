#include "transform/class_file.h"

#include "transform/rewrite.h"

static const uint32_t class_magic = 0xCAFEBABE;

takt_error takt_class_file_open(takt_class_file *file, takt_reader *reader) {
    *file = (takt_class_file){.preamble = takt_read_bytes(reader, 8)};
    if (reader->failed || takt_u32(file->preamble.data) != class_magic)
        return takt_error_new("the bytes are not a class file");
    file->major_version = takt_u16(file->preamble.data + 6);
    return TAKT_OK;
}

bool takt_class_file_version_is_known(const takt_class_file *file) {
    /* Before 45.3, which Java 1.0.2 wrote, code had a layout that no specification describes. */
    if (file->major_version == TAKT_OLDEST_CLASS_VERSION)
        return takt_u16(file->preamble.data + 4) >= 3;
    return file->major_version > TAKT_OLDEST_CLASS_VERSION &&
           file->major_version <= TAKT_NEWEST_CLASS_VERSION;
}

takt_attribute takt_read_attribute(takt_reader *reader) {
    uint16_t name = takt_read_u16(reader);
    return (takt_attribute){name, takt_read_bytes(reader, takt_read_u32(reader))};
}

takt_table takt_read_attributes(takt_reader *reader) {
    uint16_t count = takt_read_u16(reader);
    const uint8_t *start = reader->at;
    for (uint32_t i = 0; i < count && !reader->failed; i++)
        takt_read_attribute(reader);
    return (takt_table){count, takt_read_since(reader, start)};
}

takt_attribute takt_find_attribute(takt_table attributes, const takt_pool *pool, const char *name) {
    takt_bytes wanted = takt_bytes_of(name);
    for (takt_reader reader = takt_reader_of(attributes.bytes); reader.left;) {
        takt_attribute attribute = takt_read_attribute(&reader);
        if (takt_bytes_equal(takt_pool_text(pool, attribute.name), wanted))
            return attribute;
    }
    return (takt_attribute){0};
}

takt_member takt_read_member(takt_reader *reader, const takt_pool *pool) {
    const uint8_t *start = reader->at;
    takt_member member;
    member.access = takt_read_u16(reader);
    member.name = takt_pool_text(pool, takt_read_u16(reader));
    member.descriptor = takt_pool_text(pool, takt_read_u16(reader));
    member.attributes = takt_read_attributes(reader);
    member.bytes = takt_read_since(reader, start);
    return member;
}

static takt_table read_members(takt_reader *reader) {
    uint16_t count = takt_read_u16(reader);
    const uint8_t *start = reader->at;
    for (uint32_t i = 0; i < count && !reader->failed; i++) {
        takt_read_bytes(reader, 6);
        takt_read_attributes(reader);
    }
    return (takt_table){count, takt_read_since(reader, start)};
}

takt_error takt_class_file_read(takt_class_file *file, takt_reader *reader, takt_arena *arena) {
    takt_error error = takt_pool_read(&file->pool, reader, arena);
    if (error)
        return error;
    file->access = takt_read_u16(reader);
    file->this_class = takt_read_u16(reader);
    file->super_class = takt_read_u16(reader);
    file->name = takt_pool_class_name(&file->pool, file->this_class);
    file->interfaces.count = takt_read_u16(reader);
    file->interfaces.bytes = takt_read_bytes(reader, 2 * (size_t)file->interfaces.count);
    file->fields = read_members(reader);
    file->methods = read_members(reader);
    file->attributes = takt_read_attributes(reader);
    if (reader->failed)
        return takt_error_new("the class file is cut short");
    if (reader->left)
        return takt_error_new("the class file has %zu bytes after its end", reader->left);
    if (file->name.size == 0)
        return takt_error_new("the class has no name");
    return TAKT_OK;
}

takt_member takt_class_file_field(const takt_class_file *file, takt_member_name wanted) {
    if (!takt_bytes_equal(wanted.owner, file->name))
        return (takt_member){0};
    for (takt_reader reader = takt_reader_of(file->fields.bytes); reader.left;) {
        takt_member field = takt_read_member(&reader, &file->pool);
        if (takt_bytes_equal(field.name, wanted.name) &&
            takt_bytes_equal(field.descriptor, wanted.descriptor))
            return field;
    }
    return (takt_member){0};
}

bool takt_class_file_is_own_or_super(const takt_class_file *file, takt_bytes class_name) {
    return takt_bytes_equal(class_name, file->name) ||
           takt_bytes_equal(class_name, takt_pool_class_name(&file->pool, file->super_class));
}
