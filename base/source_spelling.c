#include "base/source_spelling.h"

#include <ctype.h>
#include <string.h>

#include "base/glob.h"

/* Part of a name. */
typedef struct span {
    const char *start;
    const char *end;
} span;

static const struct {
    const char *code;
    const char *symbol;
} OPERATORS[] = {
    {"$tilde", "~"}, {"$eq", "="},      {"$less", "<"},    {"$greater", ">"}, {"$bang", "!"},
    {"$hash", "#"},  {"$percent", "%"}, {"$up", "^"},      {"$amp", "&"},     {"$bar", "|"},
    {"$times", "*"}, {"$div", "/"},     {"$plus", "+"},    {"$minus", "-"},   {"$colon", ":"},
    {"$qmark", "?"}, {"$at", "@"},      {"$bslash", "\\"}, {"$u0020", " "},
};

static size_t length_of(span text) {
    return (size_t)(text.end - text.start);
}

static bool take_prefix(span *text, const char *prefix) {
    size_t length = strlen(prefix);
    bool found = length <= length_of(*text) && memcmp(text->start, prefix, length) == 0;
    text->start += found ? length : 0;
    return found;
}

static bool is(span text, const char *word) {
    return take_prefix(&text, word) && text.start == text.end;
}

static bool take_suffix(span *text, const char *suffix) {
    size_t length = strlen(suffix);
    bool found = length < length_of(*text) && memcmp(text->end - length, suffix, length) == 0;
    text->end -= found ? length : 0;
    return found;
}

static const char *find(span text, const char *part) {
    return memmem(text.start, length_of(text), part, strlen(part));
}

/* The `$3` that tells lambdas and local functions apart. */
static bool take_number_suffix(span *text) {
    span rest = *text;
    while (rest.end > rest.start && isdigit((unsigned char)rest.end[-1]))
        rest.end--;
    if (rest.end == text->end || !take_suffix(&rest, "$"))
        return false;
    *text = rest;
    return true;
}

/* `$mcII$sp` marks a copy for primitive types. */
static void take_specialisation(span *text) {
    span rest = *text;
    if (take_suffix(&rest, "$sp") && find(rest, "$mc") > rest.start)
        text->end = find(rest, "$mc");
}

static bool take_operator(span *text, takt_buffer *out) {
    for (size_t i = 0; i < TAKT_COUNT(OPERATORS); i++) {
        span rest = *text;
        /* `Outer$equal` is an inner class, not `Outer=ual`. */
        if (take_prefix(&rest, OPERATORS[i].code) &&
            (rest.start == rest.end || !islower((unsigned char)*rest.start) ||
             OPERATORS[i].symbol[0] == ' ')) {
            takt_buffer_append_text(out, OPERATORS[i].symbol);
            *text = rest;
            return true;
        }
    }
    return false;
}

static void skip_digits(span *text) {
    while (text->start < text->end && isdigit((unsigned char)*text->start))
        text->start++;
}

static void append_class(takt_buffer *out, span name) {
    const char *start = name.start;
    take_specialisation(&name);
    take_suffix(&name, "$");
    while (name.start < name.end) {
        bool opens_name = name.start == start || name.start[-1] == '.';
        if (take_operator(&name, out))
            continue;
        if (*name.start != '$' || opens_name) {
            takt_buffer_append(out, name.start++, 1);
        } else if (take_prefix(&name, "$$Lambda")) {
            takt_buffer_append_text(out, ".(lambda)");
            return;
        } else if (take_prefix(&name, "$$anon$") || take_prefix(&name, "$")) {
            const char *digits = name.start;
            skip_digits(&name);
            bool is_anonymous =
                name.start > digits && (name.start == name.end || *name.start == '$');
            if (is_anonymous)
                takt_buffer_append_text(out, ".(anonymous)");
            else if (!out->size || out->data[out->size - 1] != '.')
                takt_buffer_append_text(out, ".");
        }
    }
}

/* Returns what kind of part of `method` it is, or NULL for the method itself. */
static const char *strip_method(span *method) {
    static const char CONSTRUCTOR[] = "<init>";
    const char *kind = NULL;
    if (is(*method, "$init$")) /* a trait's body */
        *method = (span){CONSTRUCTOR, CONSTRUCTOR + strlen(CONSTRUCTOR)};
    if (find(*method, "$_setter_$")) /* of a trait's val */
        method->start = find(*method, "$_setter_$") + strlen("$_setter_$");
    take_specialisation(method);
    take_suffix(method, "$");
    take_suffix(method, "$adapted");
    while (take_number_suffix(method))
        take_suffix(method, "$adapted");
    const char *nested = find(*method, "$$anonfun"); /* Scala 3's way */
    if (take_prefix(method, "$anonfun$") || take_prefix(method, "lambda$") || nested)
        kind = "lambda";
    else if (take_suffix(method, "$lzycompute"))
        kind = "lazy";
    else if (take_suffix(method, "$default"))
        kind = "default argument";
    if (nested && nested > method->start && nested < method->end)
        method->end = nested;
    take_suffix(method, "$extension");

    /* A private member that an inner class uses gets its class's full name before it. */
    const char *mark = find(*method, "$$");
    if (mark && mark > method->start && mark + 2 < method->end)
        method->start = mark + 2;
    return kind;
}

static void append_method(takt_buffer *out, span method) {
    if (take_prefix(&method, "super$"))
        takt_buffer_append_text(out, "super.");
    while (method.start < method.end)
        if (!take_operator(&method, out))
            takt_buffer_append(out, method.start++, 1);
}

void takt_source_class_name(takt_buffer *out, const char *name) {
    append_class(out, (span){name, name + strlen(name)});
}

void takt_source_frame_name(takt_buffer *out, const char *name) {
    span owner = {name, name + strlen(name)};
    if (take_prefix(&owner, "actor:") || take_prefix(&owner, "message:")) {
        takt_buffer_append(out, name, (size_t)(owner.start - name));
        append_class(out, owner);
        return;
    }
    const char *dot = strrchr(name, '.');
    if (!dot || !strpbrk(name, "$<") || *name == '/' || take_prefix(&owner, "thread:")) {
        takt_buffer_append_text(out, name);
        return;
    }
    span method = {dot + 1, owner.end};
    owner.end = dot;

    /* A block of cases is a class, named for the method that it stands in. */
    const char *cases = find(owner, "$$anonfun$");
    if (cases && (is(method, "applyOrElse") || is(method, "isDefinedAt"))) {
        span block = {cases + strlen("$$anonfun$"), owner.end};
        const char *inner = find(block, "$$anonfun$");
        block.end = inner ? inner : block.end;
        strip_method(&block);
        append_class(out, (span){owner.start, cases});
        if (block.start < block.end && !isdigit((unsigned char)*block.start)) {
            takt_buffer_append_text(out, ".");
            append_method(out, block);
        }
        takt_buffer_append_text(out, is(method, "isDefinedAt") ? " (case test)" : " (cases)");
        return;
    }

    const char *kind = strip_method(&method);
    append_class(out, (span){owner.start, cases ? cases : owner.end});
    takt_buffer_append_text(out, ".");
    append_method(out, method);
    if (kind || cases)
        takt_buffer_printf(out, " (%s)", kind ? kind : "in cases");
}

bool takt_name_matches(const char *glob, const char *name,
                       void (*spell)(takt_buffer *, const char *)) {
    takt_buffer spelt = {0};
    spell(&spelt, name);
    const char *spellings[] = {name, takt_buffer_text(&spelt)};
    bool matches = false;
    for (size_t i = 0; i < TAKT_COUNT(spellings); i++)
        for (const char *rest = spellings[i]; rest && !matches; rest = strchr(rest, '.'))
            matches = takt_glob_matches_any(&glob, 1, rest += *rest == '.');
    takt_buffer_free(&spelt);
    return matches;
}
