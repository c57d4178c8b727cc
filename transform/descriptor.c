#include "transform/descriptor.h"

#include <string.h>

takt_kind takt_kind_of(uint8_t letter) {
    switch (letter) {
    case 'B':
    case 'C':
    case 'I':
    case 'S':
    case 'Z':
        return TAKT_KIND_INT;
    case 'J':
        return TAKT_KIND_LONG;
    case 'F':
        return TAKT_KIND_FLOAT;
    case 'D':
        return TAKT_KIND_DOUBLE;
    case 'L':
    case '[':
        return TAKT_KIND_REFERENCE;
    default:
        return TAKT_KIND_VOID;
    }
}

size_t takt_type_length(takt_bytes descriptor, size_t offset) {
    size_t at = offset;
    while (at < descriptor.size && descriptor.data[at] == '[')
        at++;
    if (at >= descriptor.size || takt_kind_of(descriptor.data[at]) == TAKT_KIND_VOID)
        return 0;
    if (descriptor.data[at] != 'L')
        return at + 1 - offset;
    const uint8_t *end = memchr(descriptor.data + at, ';', descriptor.size - at);
    return end ? (size_t)(end - descriptor.data) + 1 - offset : 0;
}

bool takt_signature_read(takt_bytes descriptor, takt_signature *out) {
    *out = (takt_signature){.result = TAKT_KIND_VOID};
    if (descriptor.size == 0 || descriptor.data[0] != '(')
        return false;
    size_t at = 1;
    for (size_t length; (length = takt_type_length(descriptor, at)) != 0; at += length)
        out->argument_slots += takt_kind_slots(takt_kind_of(descriptor.data[at]));
    if (at + 1 >= descriptor.size || descriptor.data[at++] != ')')
        return false;
    out->result = takt_kind_of(descriptor.data[at]);
    size_t result_length = descriptor.data[at] == 'V' ? 1 : takt_type_length(descriptor, at);
    return at + result_length == descriptor.size && out->argument_slots <= TAKT_MOST_ARGUMENT_SLOTS;
}
