/* A class file, divided into the parts that the rewriter copies or replaces (JVMS 4.1).
 *
 * Memory: borrows the class bytes and an arena. Free `pool` with takt_pool_free. */
#ifndef TAKT_TRANSFORM_CLASS_FILE_H
#define TAKT_TRANSFORM_CLASS_FILE_H

#include "transform/pool.h"

enum {
    TAKT_ACCESS_PUBLIC = 0x0001,
    TAKT_ACCESS_STATIC = 0x0008,
    TAKT_ACCESS_FINAL = 0x0010,
    TAKT_ACCESS_SYNCHRONIZED = 0x0020,
    TAKT_ACCESS_VOLATILE = 0x0040,
    TAKT_ACCESS_NATIVE = 0x0100,
    TAKT_ACCESS_INTERFACE = 0x0200,
};

/* A counted run of interfaces, members or attributes; `bytes` is what follows the count. */
typedef struct takt_table {
    uint16_t count;
    takt_bytes bytes;
} takt_table;

typedef struct takt_attribute {
    uint16_t name;
    takt_bytes body;
} takt_attribute;

/* A field or a method. */
typedef struct takt_member {
    takt_bytes bytes;
    uint16_t access;
    takt_bytes name;
    takt_bytes descriptor;
    takt_table attributes;
} takt_member;

typedef struct takt_class_file {
    /* The magic number and the version. */
    takt_bytes preamble;
    uint16_t major_version;
    takt_pool pool;
    uint16_t access;
    uint16_t this_class;
    uint16_t super_class;
    takt_bytes name;
    takt_table interfaces;
    takt_table fields;
    takt_table methods;
    takt_table attributes;
} takt_class_file;

/* Reads the preamble alone, which is all that can be trusted in an unknown version. */
takt_error takt_class_file_open(takt_class_file *file, takt_reader *reader);
bool takt_class_file_version_is_known(const takt_class_file *file);

/* Reads the rest, and checks that every table lies within the bytes. */
takt_error takt_class_file_read(takt_class_file *file, takt_reader *reader, takt_arena *arena);

/* The class's own field that `wanted` names; its `bytes` are empty if there is none. */
takt_member takt_class_file_field(const takt_class_file *file, takt_member_name wanted);
bool takt_class_file_is_own_or_super(const takt_class_file *file, takt_bytes class_name);

takt_member takt_read_member(takt_reader *reader, const takt_pool *pool);
takt_attribute takt_read_attribute(takt_reader *reader);
takt_table takt_read_attributes(takt_reader *reader);

/* The first attribute called `name`; its `body.data` is NULL if there is none. */
takt_attribute takt_find_attribute(takt_table attributes, const takt_pool *pool, const char *name);

#endif
