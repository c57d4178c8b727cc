/* Field and method descriptors (JVMS 4.3). */
#ifndef TAKT_TRANSFORM_DESCRIPTOR_H
#define TAKT_TRANSFORM_DESCRIPTOR_H

#include "base/buffer.h"

/* In the order of the JVM's loads, stores and returns, so that a kind adds to their opcodes. */
typedef enum takt_kind {
    TAKT_KIND_INT,
    TAKT_KIND_LONG,
    TAKT_KIND_FLOAT,
    TAKT_KIND_DOUBLE,
    TAKT_KIND_REFERENCE,
    TAKT_KIND_VOID,
} takt_kind;

enum {
    /* The receiver included. */
    TAKT_MOST_ARGUMENT_SLOTS = 255
};

typedef struct takt_signature {
    /* Without the receiver. */
    uint32_t argument_slots;
    takt_kind result;
} takt_signature;

static inline uint32_t takt_kind_slots(takt_kind kind) {
    if (kind == TAKT_KIND_VOID)
        return 0;
    return kind == TAKT_KIND_LONG || kind == TAKT_KIND_DOUBLE ? 2 : 1;
}

/* The kind of the type whose descriptor begins with `letter`. */
takt_kind takt_kind_of(uint8_t letter);

/* The length of the field type at `offset`, or 0 if there is none. */
size_t takt_type_length(takt_bytes descriptor, size_t offset);

/* False if `descriptor` is not a method's. */
bool takt_signature_read(takt_bytes descriptor, takt_signature *out);

#endif
