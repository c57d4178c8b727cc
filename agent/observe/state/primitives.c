#include "agent/observe/state/primitives.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum {
    FLOAT_DIGITS = 9,
    DOUBLE_DIGITS = 17,
    FIRST_SURROGATE = 0xd800,
    LOW_SURROGATE = 0xdc00,
    SURROGATES = 0x400,
};

/* The fewest digits that read back as the same number. */
static void append_real(takt_buffer *text, double number, int most_digits) {
    if (!isfinite(number)) {
        takt_buffer_append_text(text, isnan(number) ? "NaN"
                                      : number > 0  ? "Infinity"
                                                    : "-Infinity");
        return;
    }
    char digits[32];
    int count = number > -1e7 && number < 1e7 && number == (int)number ? 7 : 1;
    for (;; count++) {
        snprintf(digits, sizeof digits, "%.*g", count, number);
        bool is_exact = most_digits == FLOAT_DIGITS ? strtof(digits, NULL) == (float)number
                                                    : strtod(digits, NULL) == number;
        if (is_exact || count == most_digits)
            break;
    }
    /* The JVM takes on the user's locale. */
    char *comma = strchr(digits, ',');
    if (comma)
        *comma = '.';
    takt_buffer_printf(text, "%s%s", digits, strpbrk(digits, ".e") ? "" : ".0");
}

static void append_point(takt_buffer *text, uint32_t point, char quote) {
    bool is_surrogate = point >= FIRST_SURROGATE && point < LOW_SURROGATE + SURROGATES;
    if (point >= ' ' && point < 0x7f) {
        char escaped[] = {'\\', (char)point};
        bool is_plain = !quote || (point != (uint32_t)quote && point != '\\');
        takt_buffer_append(text, escaped + is_plain, sizeof escaped - is_plain);
    } else if (point == 0 || is_surrogate) {
        takt_buffer_printf(text, "\\u%04x", point);
    } else {
        takt_buffer encoded = {0};
        takt_text_append_point(&encoded, point);
        takt_text_append_terminal(text, takt_buffer_text(&encoded));
        takt_buffer_free(&encoded);
    }
}

void takt_units_render(takt_buffer *text, const jchar *units, jsize length, char quote) {
    jsize count = length < TAKT_LONGEST_STRING ? length : TAKT_LONGEST_STRING;
    takt_buffer_append(text, &quote, quote != 0);
    for (jsize i = 0; i < count; i++) {
        uint32_t point = units[i], high = point - FIRST_SURROGATE;
        if (high < SURROGATES && i + 1 < count &&
            units[i + 1] - (unsigned)LOW_SURROGATE < SURROGATES)
            point = 0x10000 + high * SURROGATES + units[++i] - LOW_SURROGATE;
        append_point(text, point, quote);
    }
    takt_buffer_append(text, &quote, quote != 0);
    if (count < length)
        takt_buffer_printf(text, "... %d in all", length);
}

void takt_string_render(JNIEnv *jni, takt_buffer *text, jstring string, char quote) {
    if (!string || strcmp(takt_shape_of(jni, string)->name, "java.lang.String") != 0)
        return;
    jchar units[TAKT_LONGEST_STRING];
    jsize length = (*jni)->GetStringLength(jni, string);
    (*jni)->GetStringRegion(jni, string, 0,
                            length < TAKT_LONGEST_STRING ? length : TAKT_LONGEST_STRING, units);
    if (!(*jni)->ExceptionCheck(jni))
        takt_units_render(text, units, length, quote);
}

void takt_integer_render(takt_buffer *text, int64_t number) {
    char digits[24], *first = digits + sizeof digits;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        *--first = '-';
    takt_buffer_append(text, first, (size_t)(digits + sizeof digits - first));
}

void takt_primitive_render(takt_buffer *text, takt_value value) {
    jvalue as = value.as;
    switch (value.type) {
    case 'Z':
        takt_buffer_append_text(text, as.z ? "true" : "false");
        break;
    case 'C':
        takt_units_render(text, &as.c, 1, '\'');
        break;
    case 'B':
    case 'S':
        takt_integer_render(text, value.type == 'B' ? as.b : as.s);
        break;
    case 'I':
    case 'J':
        takt_integer_render(text, value.type == 'I' ? as.i : as.j);
        break;
    case 'F':
        append_real(text, as.f, FLOAT_DIGITS);
        break;
    case 'D':
        append_real(text, as.d, DOUBLE_DIGITS);
        break;
    default:
        takt_buffer_append_text(text, "null");
    }
}
