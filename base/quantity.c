#include "base/quantity.h"

#include <inttypes.h>
#include <string.h>

typedef struct unit {
    const char *suffix;
    uint64_t size;
} unit;

#define SECOND UINT64_C(1000000000)

/* Largest first, and the spelling that is printed before its alternatives. */
static const unit COUNTS[] = {
    {"G", 1000000000}, {"M", 1000000}, {"k", 1000}, {"K", 1000}, {"", 1}, {NULL, 0},
};
static const unit TURNS[] = {
    {"Mturns", 1000000}, {"kturns", 1000}, {"turns", 1}, {"turn", 1}, {NULL, 0},
};
static const unit DURATIONS[] = {
    {"d", 86400 * SECOND},
    {"h", 3600 * SECOND},
    {"m", 60 * SECOND},
    {"min", 60 * SECOND},
    {"s", SECOND},
    {"ms", 1000000},
    {"us", 1000},
    {"\xc2\xb5s", 1000},
    {"ns", 1},
    {NULL, 0},
};
static const unit SIZES[] = {
    {"GB", 1000000000}, {"MB", 1000000},  {"kB", 1000},     {"B", 1},
    {"GiB", 1 << 30},   {"MiB", 1 << 20}, {"KiB", 1 << 10}, {"G", 1000000000},
    {"gb", 1000000000}, {"M", 1000000},   {"mb", 1000000},  {"KB", 1000},
    {"K", 1000},        {"k", 1000},      {"kb", 1000},     {NULL, 0},
};
static const unit PLAIN[] = {{"", 1}, {NULL, 0}};

static const char DIGITS[] = "0123456789";
enum {
    MOST_DIGITS = 19
};

static bool parse(const char *text, const unit *units, uint64_t *out) {
    __extension__ typedef unsigned __int128 wide;
    size_t whole = strspn(text, DIGITS);
    size_t fraction = text[whole] == '.' ? strspn(text + whole + 1, DIGITS) : 0;
    if (whole == 0 || whole + fraction > MOST_DIGITS)
        return false;

    const char *suffix = text + whole + (fraction ? fraction + 1 : 0);
    wide value = 0;
    wide divisor = 1;
    for (const char *digit = text; digit < suffix; digit++)
        if (*digit != '.')
            value = value * 10 + (unsigned)(*digit - '0');
    for (size_t i = 0; i < fraction; i++)
        divisor *= 10;

    while (units->suffix && strcmp(units->suffix, suffix) != 0)
        units++;
    /* With no unit, 1.000 is a thousand to many people. */
    if (!units->suffix || (fraction && units->size == 1))
        return false;
    value *= units->size;
    if (value % divisor || value / divisor > INT64_MAX)
        return false;
    *out = (uint64_t)(value / divisor);
    return true;
}

bool takt_parse_integer(const char *text, uint64_t *out) {
    return parse(text, PLAIN, out);
}

bool takt_parse_count(const char *text, uint64_t *out) {
    return parse(text, COUNTS, out);
}

bool takt_parse_duration(const char *text, uint64_t *ns) {
    return parse(text, DURATIONS, ns);
}

bool takt_parse_turns(const char *text, uint64_t *turns) {
    return parse(text, TURNS, turns);
}

bool takt_parse_size(const char *text, uint64_t *bytes) {
    return parse(text, SIZES, bytes);
}

static void format(takt_buffer *text, uint64_t value, const unit *units) {
    while (units->size > 1 && (value == 0 || value % units->size))
        units++;
    takt_buffer_printf(text, "%" PRIu64 "%s", value / units->size, units->suffix);
}

void takt_format_count(takt_buffer *text, uint64_t count) {
    format(text, count, COUNTS);
}

void takt_format_duration(takt_buffer *text, uint64_t ns) {
    format(text, ns, DURATIONS);
}

void takt_format_size(takt_buffer *text, uint64_t bytes) {
    format(text, bytes, SIZES);
}
