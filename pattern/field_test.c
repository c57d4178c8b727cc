#include "pattern/field_test.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/glob.h"
#include "base/random.h"

typedef struct field_value {
    const char *text;
    size_t length;
    bool is_number;
    long double number;
} field_value;

static field_value read_value(const char *printed) {
    field_value value = {.text = printed, .length = strlen(printed)};
    if (value.length >= 2 && strchr("\"'", *printed) && printed[value.length - 1] == *printed) {
        value.text++;
        value.length -= 2;
    }
    if (!isdigit((unsigned char)value.text[*value.text == '-']))
        return value;
    char *end;
    value.number = strtold(value.text, &end);
    const char *limit = value.text + value.length;
    value.is_number = end == limit || (end + 1 == limit && strchr("Lfd", *end));
    return value;
}

static int compare(field_value left, field_value right) {
    if (left.is_number && right.is_number)
        return (left.number > right.number) - (left.number < right.number);
    int order =
        memcmp(left.text, right.text, left.length < right.length ? left.length : right.length);
    return order ? order : (left.length > right.length) - (left.length < right.length);
}

bool takt_field_test_passes(const takt_field_test *test, const char *printed) {
    if (!printed)
        return false;
    field_value actual = read_value(printed);
    if (test->comparison == TAKT_IS_LIKE)
        return takt_glob_matches(test->value, actual.text, actual.length);
    field_value wanted = read_value(test->value);
    int order = compare(actual, wanted);
    if (test->comparison == TAKT_IS_EQUAL || test->comparison == TAKT_IS_UNEQUAL)
        return (order == 0) == (test->comparison == TAKT_IS_EQUAL);
    if (actual.is_number != wanted.is_number)
        return false;
    if (order == 0)
        return test->comparison == TAKT_IS_AT_MOST || test->comparison == TAKT_IS_AT_LEAST;
    return (order < 0) == (test->comparison == TAKT_IS_LESS || test->comparison == TAKT_IS_AT_MOST);
}

uint64_t takt_field_value_hash(const char *printed) {
    field_value value = read_value(printed);
    if (!value.is_number)
        return takt_hash_text(value.text, value.length);
    double number = value.number == 0 ? 0 : (double)value.number; /* one hash for both zeros */
    return takt_hash_text((const char *)&number, sizeof number);
}
