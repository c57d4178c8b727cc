#include "agent/observe/state/scalars.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "agent/hooks/akka/names/names.h"
#include "agent/jvm/names.h"
#include "agent/observe/state/primitives.h"
#include "agent/observe/state/shown_shapes.h"
#include "base/glob.h"
#include "base/text.h"
#include "ipc/masker.h"

enum {
    MOST_BIG_WORDS = 64,
    DIGITS_PER_GROUP = 9,
    GROUP = 1000000000,
    DEEPEST_PATH = 64,
};

static void put(takt_renderer *out, const char *text) {
    takt_buffer_append_text(out->text, text);
}

static void string(takt_renderer *out, jobject object, const char *unused) {
    (void)unused;
    takt_string_render(out->jni, out->text, object, '"');
}

static void constant(takt_renderer *out, jobject object, const char *text) {
    (void)object;
    put(out, text);
}

/* The value at `path` stands for the object. */
static void boxed(takt_renderer *out, jobject object, const char *path) {
    takt_render_inner(out, takt_value_at(out->jni, object, path));
}

static void bare(takt_renderer *out, jobject object, const char *path) {
    takt_string_render(out->jni, out->text, takt_object_at(out->jni, object, path), 0);
}

/* Many an enum, the JDK's too, has a `name` of its own. Enum's comes first. */
static void enum_name(takt_renderer *out, jobject object, const char *name) {
    const takt_shape *shape = takt_shape_of(out->jni, object);
    for (size_t i = 0; i < shape->field_count; i++) {
        if (strcmp(shape->fields[i].name, name) == 0) {
            takt_string_render(out->jni, out->text,
                               takt_field_read(out->jni, object, &shape->fields[i]).as.l, 0);
            return;
        }
    }
}

static void flag(takt_renderer *out, jobject object, const char *path) {
    put(out, takt_number_at(out->jni, object, path) ? "true" : "false");
}

static void class_name(takt_renderer *out, jobject object, const char *unused) {
    (void)unused;
    put(out, "class ");
    takt_text_append_terminal(out->text, takt_name_text(takt_name_of_class(out->jni, object)));
}

static void builder(takt_renderer *out, jobject object, const char *unused) {
    (void)unused;
    JNIEnv *jni = out->jni;
    jarray array = takt_object_at(jni, object, "value");
    jsize length = (jsize)takt_number_at(jni, object, "count");
    char type = takt_shape_of(jni, array)->element_type;
    bool is_wide = takt_number_at(jni, object, "coder") != 0;
    jchar units[TAKT_LONGEST_STRING];
    for (jsize i = 0; i < length && i < TAKT_LONGEST_STRING; i++) {
        jvalue unit = takt_element_read(jni, array, type, is_wide ? 2 * i : i).as;
        uint8_t bytes[] = {(uint8_t)unit.b,
                           is_wide ? (uint8_t)takt_element_read(jni, array, type, 2 * i + 1).as.b
                                   : 0};
        units[i] = type == 'C' ? unit.c : bytes[0];
        if (is_wide)
            memcpy(&units[i], bytes, sizeof bytes);
    }
    takt_units_render(out->text, units, length, '"');
}

static void optional(takt_renderer *out, jobject object, const char *unused) {
    (void)unused;
    takt_value value = takt_value_at(out->jni, object, "value");
    put(out, takt_shape_of(out->jni, object)->label);
    if (value.type == 'L' ? !value.as.l : !takt_number_at(out->jni, object, "isPresent")) {
        put(out, ".empty");
        return;
    }
    put(out, "[");
    takt_render_inner(out, value);
    put(out, "]");
}

static void throwable(takt_renderer *out, jobject object, const char *path) {
    jobject message = takt_object_at(out->jni, object, path);
    const takt_shape *shape = takt_shape_of(out->jni, object);
    const takt_field *field = takt_shape_field(shape, path, strlen(path));
    takt_shape_show(shape, TAKT_SHAPE_AS_EXCEPTION);
    takt_text_append_terminal(out->text, shape->label);
    put(out, "(");
    if (message && field && field->is_masked)
        put(out, TAKT_MASKED);
    else if (message)
        takt_render_inner(out, takt_value_of(message));
    put(out, ")");
}

static void future(takt_renderer *out, jobject object, const char *path) {
    jobject result = takt_object_at(out->jni, object, path);
    const takt_shape *shape = result ? takt_shape_of(out->jni, result) : NULL;
    bool is_scala = strcmp(path, "value") == 0;
    put(out, "Future(");
    if (shape && (!is_scala || takt_shape_extends(shape, "scala.util.Try")))
        takt_render_inner(out, takt_value_of(result));
    else
        put(out, "<not completed>");
    put(out, ")");
}

/* Appends the digits of a BigInteger's magnitude. */
static void append_magnitude(JNIEnv *jni, takt_buffer *digits, jobject big) {
    jintArray array = takt_object_at(jni, big, "mag");
    jsize count = array ? (*jni)->GetArrayLength(jni, array) : 0;
    if (count > MOST_BIG_WORDS) {
        takt_buffer_printf(digits, "<about %" PRId64 " bits>", (int64_t)count * 32);
        return;
    }
    uint32_t words[MOST_BIG_WORDS], groups[2 * MOST_BIG_WORDS];
    for (jsize i = 0; i < count; i++)
        words[i] = (uint32_t)takt_element_read(jni, array, 'I', i).as.i;
    size_t group_count = 0;
    for (bool has_more = true; has_more;) {
        uint64_t rest = 0;
        has_more = false;
        for (jsize i = 0; i < count; i++) {
            rest = rest << 32 | words[i];
            words[i] = (uint32_t)(rest / GROUP);
            rest %= GROUP;
            has_more |= words[i] != 0;
        }
        groups[group_count++] = (uint32_t)rest;
    }
    for (size_t i = group_count; i-- > 0;)
        takt_buffer_printf(digits, "%0*u", i + 1 == group_count ? 1 : DIGITS_PER_GROUP, groups[i]);
}

static void big_integer(takt_renderer *out, jobject object, const char *unused) {
    (void)unused;
    put(out, takt_number_at(out->jni, object, "signum") < 0 ? "-" : "");
    append_magnitude(out->jni, out->text, object);
}

static void scala_big_integer(takt_renderer *out, jobject object, const char *unused) {
    (void)unused;
    JNIEnv *jni = out->jni;
    jobject big = takt_object_at(jni, object, "_bigInteger");
    boxed(out, object,
          big                                        ? "_bigInteger"
          : takt_value_at(jni, object, "_long").type ? "_long"
                                                     : "bigInteger");
}

static void big_decimal(takt_renderer *out, jobject object, const char *unused) {
    (void)unused;
    JNIEnv *jni = out->jni;
    int64_t compact = takt_number_at(jni, object, "intCompact");
    int64_t scale = takt_number_at(jni, object, "scale");
    jobject big = compact == INT64_MIN ? takt_object_at(jni, object, "intVal") : NULL;
    takt_buffer digits = {0};
    if (big)
        append_magnitude(jni, &digits, big);
    else
        takt_integer_render(&digits, compact < 0 ? -(compact + (compact == INT64_MIN)) : compact);
    put(out, (big ? takt_number_at(jni, big, "signum") : compact) < 0 ? "-" : "");
    const char *text = takt_buffer_text(&digits);
    int whole = (int)((int64_t)digits.size - scale);
    if (scale < 0 || whole < -DIGITS_PER_GROUP)
        takt_buffer_printf(out->text, "%sE%+" PRId64, text, -scale);
    else if (whole > 0)
        takt_buffer_printf(out->text, "%.*s%s%s", whole, text, scale ? "." : "", text + whole);
    else
        takt_buffer_printf(out->text, "0.%.*s%s", -whole, "000000000", text);
    takt_buffer_free(&digits);
}

static void uuid(takt_renderer *out, jobject object, const char *unused) {
    (void)unused;
    char hex[33];
    snprintf(hex, sizeof hex, "%016" PRIx64 "%016" PRIx64,
             (uint64_t)takt_number_at(out->jni, object, "mostSigBits"),
             (uint64_t)takt_number_at(out->jni, object, "leastSigBits"));
    takt_buffer_printf(out->text, "%.8s-%.4s-%.4s-%.4s-%s", hex, hex + 8, hex + 12, hex + 16,
                       hex + 20);
}

static void put_fraction(takt_renderer *out, int64_t nanos) {
    int digits = DIGITS_PER_GROUP;
    for (; nanos && nanos % 1000 == 0; nanos /= 1000)
        digits -= 3;
    if (nanos)
        takt_buffer_printf(out->text, ".%0*" PRId64, digits, nanos);
}

static void instant(takt_renderer *out, jobject object, const char *unused) {
    (void)unused;
    time_t seconds = takt_number_at(out->jni, object, "seconds");
    struct tm parts;
    char text[48] = "?";
    if (gmtime_r(&seconds, &parts))
        strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", &parts);
    put(out, text);
    put_fraction(out, takt_number_at(out->jni, object, "nanos"));
    put(out, "Z");
}

static void java_duration(takt_renderer *out, jobject object, const char *unused) {
    (void)unused;
    int64_t seconds = takt_number_at(out->jni, object, "seconds");
    int64_t nanos = takt_number_at(out->jni, object, "nanos");
    bool borrows = seconds < 0 && nanos;
    put(out, borrows && seconds == -1 ? "PT-" : "PT");
    takt_integer_render(out->text, seconds + borrows);
    put_fraction(out, borrows ? GROUP - nanos : nanos);
    put(out, "S");
}

/* In `pattern`, {path} is the value there, and {0path} a number of at least two digits. */
static void filled(takt_renderer *out, jobject object, const char *pattern) {
    while (*pattern) {
        size_t length = strcspn(pattern, "{");
        takt_buffer_append(out->text, pattern, length);
        if (!*(pattern += length))
            break;
        char path[32];
        length = strcspn(++pattern, "}");
        snprintf(path, sizeof path, "%.*s", (int)length, pattern);
        pattern += length + 1;
        if (path[0] == '0')
            takt_buffer_printf(out->text, "%02" PRId64, takt_number_at(out->jni, object, path + 1));
        else
            boxed(out, object, path);
    }
}

/* Most learn their names by reflection, when they are first printed. */
static void enumerated(takt_renderer *out, jobject object, const char *unused) {
    (void)unused;
    if (takt_object_at(out->jni, object, "name"))
        bare(out, object, "name");
    else
        filled(out, object, "Value({i})");
}

static void scala_duration(takt_renderer *out, jobject object, const char *unused) {
    (void)unused;
    filled(out, object, "{length} ");
    size_t start = out->text->size;
    bare(out, object, "unit.name");
    for (size_t i = start; i < out->text->size; i++)
        out->text->data[i] |= 'a' ^ 'A';
    out->text->size -= out->text->size > start && takt_number_at(out->jni, object, "length") == 1;
}

static void put_path(takt_renderer *out, jobject path, int depth) {
    jobject parent = takt_object_at(out->jni, path, TAKT_AKKA_PATH_PARENT);
    if (parent && depth < DEEPEST_PATH)
        put_path(out, parent, depth + 1);
    if (parent || depth == 0)
        put(out, "/");
    if (parent)
        bare(out, path, TAKT_AKKA_PATH_NAME);
}

static void actor_path(takt_renderer *out, jobject object, const char *unused) {
    (void)unused;
    if ((*out->jni)->EnsureLocalCapacity(out->jni, 3 * DEEPEST_PATH) == 0)
        put_path(out, object, 0);
    (*out->jni)->ExceptionClear(out->jni);
}

/* An ask's reference gets its path only when somebody looks. */
static void actor_ref(takt_renderer *out, jobject object, const char *unused) {
    jobject path = takt_object_at(out->jni, object, TAKT_AKKA_REFERENCE_PATH);
    put(out, "Actor[");
    if (path)
        actor_path(out, path, unused);
    else
        put(out, "ask");
    put(out, "]");
}

/* The first row that matches the class applies, or failing that the same of its superclass. */
static const takt_scalar scalars[] = {
    {"java.lang.String", string, NULL, true},
    {"java.lang.Boolean", boxed, "value", true},
    {"java.lang.Character", boxed, "value", true},
    {"java.lang.Byte", boxed, "value", true},
    {"java.lang.Short", boxed, "value", true},
    {"java.lang.Integer", boxed, "value", true},
    {"java.lang.Long", boxed, "value", true},
    {"java.lang.Float", boxed, "value", true},
    {"java.lang.Double", boxed, "value", true},
    {"java.lang.Class", class_name, NULL, true},
    {"java.lang.Enum", enum_name, "name", false},
    {"java.lang.AbstractStringBuilder", builder, NULL, false},
    {"java.lang.Throwable", throwable, "detailMessage", false},
    {"java.math.BigInteger", big_integer, NULL, false},
    {"java.math.BigDecimal", big_decimal, NULL, false},
    {"java.time.Instant", instant, NULL, true},
    {"java.time.Duration", java_duration, NULL, true},
    {"java.time.LocalDate", filled, "{year}-{0month}-{0day}", true},
    {"java.time.LocalTime", filled, "{0hour}:{0minute}:{0second}", true},
    {"java.time.LocalDateTime", filled, "{date}T{time}", false},
    {"java.util.UUID", uuid, NULL, true},
    {"java.util.Optional*", optional, NULL, false},
    {"java.util.concurrent.atomic.AtomicBoolean", flag, "value", true},
    {"java.util.concurrent.atomic.AtomicInteger", boxed, "value", true},
    {"java.util.concurrent.atomic.AtomicLong", boxed, "value", true},
    {"java.util.concurrent.CompletableFuture", future, "result", false},
    {"scala.concurrent.impl.Promise$DefaultPromise", future, "value", false},
    {TAKT_AKKA_NODE_QUEUE, NULL, NULL, false},
    {"java.util.concurrent.atomic.AtomicReference", boxed, "value", false},
    {"scala.runtime.BoxedUnit", constant, "()", true},
    {"scala.runtime.Lazy*", boxed, "_value", false},
    {"scala.runtime.*Ref", boxed, "elem", false},
    {"scala.Symbol", filled, "Symbol({name})", false},
    {"scala.Enumeration$Val", enumerated, NULL, false},
    {"scala.math.BigInt", scala_big_integer, NULL, false},
    {"scala.math.BigDecimal", boxed, "bigDecimal", false},
    {"scala.concurrent.duration.FiniteDuration", scala_duration, NULL, false},
    {"scala.collection.mutable.StringBuilder", boxed, "underlying", false},
    {"scala.collection.immutable.Range$Inclusive", filled, "{start} to {end} by {step}", true},
    {"scala.collection.immutable.Range", filled, "{start} until {end} by {step}", true},
    {TAKT_AKKA_TYPED_REFERENCE, boxed, TAKT_AKKA_TYPED_REFERENCE_CLASSIC, false},
    {TAKT_AKKA_REFERENCE, actor_ref, NULL, false},
    {TAKT_AKKA_PATH, actor_path, NULL, false},
    {TAKT_AKKA_ENVELOPE_CLASS, boxed, TAKT_AKKA_ENVELOPE_MESSAGE, false},
    {TAKT_AKKA_BYTE_STRING, filled, TAKT_AKKA_BYTE_STRING_TEXT, false},
};

const takt_scalar *takt_scalar_for(const takt_shape *shape) {
    /* A case of a Scala 3 enum is an anonymous class that knows its name. */
    static const takt_scalar enum_case = {"", bare, "$name", false};
    if (takt_shape_field(shape, "$name", strlen("$name")))
        return &enum_case;
    /* An exception that is a case class says more by its fields. */
    if (shape->form == TAKT_FORM_CASE && shape->group == TAKT_GROUP_APPLICATION &&
        shape->parameter_count)
        return NULL;
    for (const takt_shape *level = shape; level; level = level->parent) {
        for (size_t i = 0; level->group != TAKT_GROUP_APPLICATION && i < TAKT_COUNT(scalars); i++) {
            if (takt_glob_matches(scalars[i].class_glob, level->name, strlen(level->name)))
                return scalars[i].render ? &scalars[i] : NULL;
        }
    }
    return NULL;
}
