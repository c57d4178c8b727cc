/* A pattern's test of one field of a message. */
#ifndef TAKT_PATTERN_FIELD_TEST_H
#define TAKT_PATTERN_FIELD_TEST_H

#include <stdbool.h>
#include <stdint.h>

typedef enum takt_comparison {
    TAKT_IS_EQUAL,
    TAKT_IS_UNEQUAL,
    TAKT_IS_LESS,
    TAKT_IS_AT_MOST,
    TAKT_IS_GREATER,
    TAKT_IS_AT_LEAST,
    TAKT_IS_LIKE, /* `value` is a glob */
} takt_comparison;

typedef struct takt_field_test {
    const char *field;
    takt_comparison comparison;
    const char *value;
} takt_field_test;

/* Two numbers compare as numbers, and anything else as text without its quotes. A field that is
 * missing, and so NULL, passes no test. */
bool takt_field_test_passes(const takt_field_test *test, const char *printed);

/* Values that compare as equal have one hash. */
uint64_t takt_field_value_hash(const char *printed);

#endif
