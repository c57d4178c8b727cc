#include "transform/statics.h"

#include "base/glob.h"
#include "transform/code.h"

enum {
    ACCESS_FINAL = 0x0010,
    ACCESS_SYNTHETIC = 0x1000,
    /* Of the class's own methods, by an initialiser. It also ends a recursion. */
    MOST_CALLS = 1024,
    DEEPEST_CALL = 4,
};

/* Methods that change nothing, and give the same in every run. The constructors are of classes
 * whose fields never change. */
static const struct {
    const char *owner; /* a glob */
    const char *name;
} HARMLESS[] = {
    {"java/lang/Object", "<init>"},
    {"java/lang/Enum", "<init>"},
    {"scala/runtime/AbstractFunction*", "<init>"},
    {"scala/Product", "$init$"},
    {"java/lang/Class", "desiredAssertionStatus"},
};

typedef struct inspection {
    takt_class_file file;
    unsigned calls;
} inspection;

static bool is_plain_value(takt_bytes type) {
    return type.size == 1 || takt_bytes_are(type, "Ljava/lang/String;");
}

static bool is_own_type(const takt_class_file *file, takt_bytes type) {
    return type.size == file->name.size + 2 && type.data[0] == 'L' &&
           memcmp(type.data + 1, file->name.data, file->name.size) == 0;
}

static bool has_constant_fields(const takt_class_file *file) {
    bool keeps_instances = false, are_instances_constant = true;
    for (takt_reader reader = takt_reader_of(file->fields.bytes); reader.left;) {
        takt_member field = takt_read_member(&reader, &file->pool);
        /* Scala 2.12 sets this one in the constructor, and so cannot make it final. */
        bool is_final = field.access & ACCESS_FINAL || takt_bytes_are(field.name, "MODULE$");
        bool is_constant = is_final && is_plain_value(field.descriptor);
        /* An enum hands out only copies of its array. */
        bool is_list = field.access & ACCESS_SYNTHETIC && takt_bytes_are(field.name, "$VALUES");
        if (!(field.access & TAKT_ACCESS_STATIC))
            are_instances_constant &= is_constant;
        else if (is_final && (is_own_type(file, field.descriptor) || is_list))
            keeps_instances = true;
        else if (!is_constant)
            return false;
    }
    return !keeps_instances || are_instances_constant;
}

static bool is_listed(takt_member_name callee) {
    for (size_t i = 0; i < TAKT_COUNT(HARMLESS); i++) {
        if (takt_bytes_are(callee.name, HARMLESS[i].name) &&
            takt_glob_matches(HARMLESS[i].owner, (const char *)callee.owner.data,
                              callee.owner.size))
            return true;
    }
    return false;
}

/* Its `bytes` are empty if the class declares no such method. */
static takt_member find_method(const takt_class_file *file, takt_bytes name, takt_bytes type) {
    for (takt_reader reader = takt_reader_of(file->methods.bytes); reader.left;) {
        takt_member method = takt_read_member(&reader, &file->pool);
        if (takt_bytes_equal(method.name, name) && takt_bytes_equal(method.descriptor, type))
            return method;
    }
    return (takt_member){0};
}

/* A class's name also leads to the static fields of its supertypes. */
static bool declares_field(const takt_class_file *file, takt_bytes name) {
    for (takt_reader reader = takt_reader_of(file->fields.bytes); reader.left;) {
        if (takt_bytes_equal(takt_read_member(&reader, &file->pool).name, name))
            return true;
    }
    return false;
}

/* Whether all that the method does stays within the class. */
static bool keeps_to_itself(inspection *class, takt_member method, int depth) {
    takt_class_file *file = &class->file;
    takt_code code;
    takt_error error = takt_code_open(&code, file, method);
    bool keeps = !error && code.bytes.size && depth < DEEPEST_CALL && class->calls++ < MOST_CALLS;
    takt_error_free(error);
    for (uint32_t pc = 0, size; keeps && pc < code.bytes.size; pc += size) {
        const uint8_t *at = code.bytes.data + pc;
        size = takt_instruction_size(code.bytes, pc);
        if (!size || *at == TAKT_OP_INVOKEDYNAMIC || *at == TAKT_OP_ATHROW)
            return false;
        if (*at < TAKT_OP_GETSTATIC || *at > TAKT_OP_INVOKEINTERFACE)
            continue;
        takt_member_name used = takt_pool_member(&file->pool, takt_u16(at + 1));
        if (!takt_bytes_equal(used.owner, file->name))
            keeps = is_listed(used);
        else if (*at >= TAKT_OP_INVOKEVIRTUAL)
            keeps =
                keeps_to_itself(class, find_method(file, used.name, used.descriptor), depth + 1);
        else if (*at <= TAKT_OP_PUTSTATIC)
            keeps = declares_field(file, used.name);
    }
    return keeps;
}

bool takt_class_is_stateless(takt_bytes class_file) {
    inspection class = {0};
    takt_arena arena = {0};
    takt_reader reader = takt_reader_of(class_file);
    takt_error error = takt_class_file_open(&class.file, &reader);
    if (!error)
        error = takt_class_file_read(&class.file, &reader, &arena);
    bool is_stateless = !error && has_constant_fields(&class.file);
    if (is_stateless) {
        takt_member initialiser =
            find_method(&class.file, takt_bytes_of("<clinit>"), takt_bytes_of("()V"));
        is_stateless = !initialiser.bytes.size || keeps_to_itself(&class, initialiser, 0);
    }
    takt_error_free(error);
    takt_arena_free(&arena);
    return is_stateless;
}
