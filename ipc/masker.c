#include "ipc/masker.h"

#include <string.h>

#include "base/glob.h"
#include "base/packages.h"
#include "base/random.h"
#include "base/spelling.h"
#include "ipc/masked_fields.h"
#include "ipc/trace.h"

/* What may be known of a label. */
enum {
    HAS_SHAPE,
    IS_APPLICATIONS,
    HIDES_ALL,
    HIDES_FIELD,
    HIDES_PLACE,
};

static struct {
    bool has_begun, shows_text;
    takt_options added; /* only `mask` */
} asked;

void takt_masking_begin(bool shows_text) {
    asked.has_begun = true;
    asked.shows_text = shows_text;
}

takt_error takt_masking_add(takt_globs masks) {
    return takt_options_add_masks(&asked.added, masks);
}

bool takt_masking_has_added(void) {
    return asked.added.mask.count > 0;
}

bool takt_masking_hides_text(takt_globs recorded) {
    return asked.has_begun && !asked.shows_text && (recorded.count || takt_masking_has_added());
}

void takt_masking_end(void) {
    takt_options_free(&asked.added);
    asked.has_begun = false;
}

takt_error takt_masker_init(takt_masker *masker, takt_globs recorded) {
    *masker = (takt_masker){0};
    takt_error error = takt_options_add_masks(&masker->all, recorded);
    size_t own = masker->all.mask.count;
    if (!error)
        error = takt_options_add_masks(&masker->all, asked.added.mask);
    takt_globs all = masker->all.mask;
    if (all.count > own)
        masker->lacking = (takt_globs){all.items + own, all.count - own};
    masker->hides_text = takt_masking_hides_text(recorded);
    return error;
}

void takt_masker_free(takt_masker *masker) {
    takt_options_free(&masker->all);
    takt_numbering_free(&masker->facts);
    *masker = (takt_masker){0};
}

static bool is_idle(const takt_masker *masker) {
    return !masker->lacking.count && !masker->hides_text;
}

static uint64_t fact(takt_bytes label, unsigned kind, uint64_t subject) {
    return takt_hash_pair(takt_hash_pair(takt_hash_bytes(label), kind), subject);
}

static void learn(takt_masker *masker, takt_bytes label, unsigned kind, uint64_t subject) {
    masker->failed |= !takt_numbering_add(&masker->facts, fact(label, kind, subject));
}

static bool holds(const takt_masker *masker, takt_bytes label, unsigned kind, uint64_t subject) {
    return takt_numbering_find(&masker->facts, fact(label, kind, subject)) != 0;
}

/* In a list that is cut at each `;`. */
static const char *next_name(const char *name) {
    return name + strlen(name) + 1;
}

static void learn_shape(takt_masker *masker, takt_bytes label, const char *classes,
                        const char *fields, const char *end) {
    const char *classes_end = fields - 1;
    bool is_text = false;
    size_t place = 0;
    for (const char *field = fields; field < end; field = next_name(field)) {
        is_text |= strcmp(field, TAKT_FIELD_OF_LOG_EVENT) == 0;
        for (const char *name = classes; name < classes_end; name = next_name(name)) {
            is_text |= strcmp(name, "java.lang.Throwable") == 0;
            if (!takt_spelling_names_field(masker->lacking, name, field))
                continue;
            learn(masker, label, HIDES_FIELD, takt_hash_bytes(takt_bytes_of(field)));
            learn(masker, label, HIDES_PLACE, place);
        }
        place++;
    }
    learn(masker, label, HAS_SHAPE, 0);
    if (is_text && masker->hides_text && !takt_bytes_are(label, TAKT_LABEL_OF_STATE))
        learn(masker, label, HIDES_ALL, 0);
}

void takt_masker_add_shape(takt_masker *masker, const char *shape) {
    const char *classes = strchr(shape, '\n');
    const char *fields = classes ? strchr(classes + 1, '\n') : NULL;
    if (!fields || is_idle(masker))
        return;
    takt_buffer copy = {0};
    takt_buffer_append_text(&copy, shape);
    const char *cut = takt_buffer_text(&copy);
    for (size_t i = 0; i < copy.size; i++)
        copy.data[i] = copy.data[i] == ';' || copy.data[i] == '\n' ? 0 : copy.data[i];
    masker->failed |= copy.failed;
    if (!copy.failed)
        learn_shape(masker, takt_bytes_of(cut), cut + (classes - shape) + 1,
                    cut + (fields - shape) + 1, cut + copy.size);
    takt_buffer_free(&copy);
}

/* These have elements, and no field that its author would mask. One that is missing here is only
 * hidden without need. */
static bool is_container(takt_bytes label) {
    static const char *const LABELS[] = {
        TAKT_LABEL_OF_TUPLE,
        "ArrayBuffer",
        "ArrayDeque",
        "ArraySeq",
        "ByteString",
        "Future",
        "HashMap",
        "HashSet",
        "IntMap",
        "Left",
        "LinkedHashMap",
        "LinkedHashSet",
        "List",
        "ListBuffer",
        "ListMap",
        "ListSet",
        "LongMap",
        "Map",
        "MutableList",
        "PriorityQueue",
        "Queue",
        "Right",
        "Set",
        "Some",
        "Stack",
        "StashBuffer",
        "Success",
        "Symbol",
        "TreeMap",
        "TreeSet",
        "TrieMap",
        "Value",
        "Vector",
        "WrappedArray",
    };
    for (size_t i = 0; i < TAKT_COUNT(LABELS); i++)
        if (takt_bytes_are(label, LABELS[i]))
            return true;
    return false;
}

void takt_masker_add_class(takt_masker *masker, const char *name) {
    if (is_idle(masker) || takt_name_is_in(name, TAKT_PACKAGES_CONTAINERS))
        return;
    takt_bytes label = takt_spelling_of_class(name);
    if (label.size && is_container(label))
        learn(masker, label, IS_APPLICATIONS, 0);
}

bool takt_masker_knows(const takt_masker *masker, takt_bytes label) {
    return holds(masker, label, HAS_SHAPE, 0);
}

/* With no shape, the field may be of any class that a glob names. */
static bool may_name(takt_globs globs, const char *field) {
    for (size_t i = 0; i < globs.count; i++) {
        const char *dot = strrchr(globs.items[i], '.');
        if (dot && takt_glob_matches(dot + 1, field, strlen(field)))
            return true;
    }
    return false;
}

bool takt_masker_hides_field(const takt_masker *masker, takt_bytes label, takt_bytes field) {
    if (masker->failed || holds(masker, label, HIDES_ALL, 0) ||
        holds(masker, label, HIDES_FIELD, takt_hash_bytes(field)))
        return true;
    /* An actor's own view has lines of no class. */
    bool is_state = takt_bytes_are(label, TAKT_LABEL_OF_STATE);
    bool is_known = takt_masker_knows(masker, label);
    if (!masker->lacking.count || (is_known && !is_state))
        return false;
    takt_buffer class_name = {0}, name = {0};
    takt_buffer_append(&class_name, label.data, is_state ? 0 : label.size);
    takt_buffer_append(&name, field.data, field.size);
    bool hides = takt_spelling_names_field(masker->lacking, takt_buffer_text(&class_name),
                                           takt_buffer_text(&name)) ||
                 (!is_known && may_name(masker->lacking, takt_buffer_text(&name))) ||
                 class_name.failed || name.failed;
    takt_buffer_free(&class_name);
    takt_buffer_free(&name);
    return hides;
}

bool takt_masker_hides_place(const takt_masker *masker, takt_bytes label, size_t place) {
    if (!takt_masker_knows(masker, label))
        return masker->failed || !is_container(label) || holds(masker, label, IS_APPLICATIONS, 0);
    return masker->failed || holds(masker, label, HIDES_ALL, 0) ||
           holds(masker, label, HIDES_PLACE, place);
}

/* The part of a failure's detail that is the program's own text. A kind that is not known to hold
 * only names is taken to have some. */
static takt_bytes message_in(const char *kind, const char *detail) {
    static const char *const NAMES_ONLY[] = {"restart",   "ask-timeout",      "dead-letter",
                                             "unhandled", "dropped",          "hang",
                                             "race",      TAKT_NOTE_OF_BREACH};
    const char *start = strstr(detail, ": ");
    const char *end = detail + strlen(detail);
    if (strcmp(kind, "exception") == 0) { /* CLASS: MESSAGE in PLACE */
        start = start && start + 1 == strchr(detail, ' ') ? start : NULL;
        for (const char *place = start; place && (place = strstr(place + 1, " in "));)
            end = place;
    } else if (strcmp(kind, TAKT_FAILURE_OF_TEST) == 0) { /* TEST: CLASS: MESSAGE */
        start = start ? strstr(start + 1, ": ") : NULL;
    } else if (takt_glob_matches_any(NAMES_ONLY, TAKT_COUNT(NAMES_ONLY), kind)) {
        start = NULL;
    }
    start = start ? start + 2 : end;
    return (takt_bytes){(const uint8_t *)start, start < end ? (size_t)(end - start) : 0};
}

bool takt_failure_has_message(const char *kind, const char *detail) {
    takt_bytes message = message_in(kind, detail);
    return message.size && !takt_bytes_are(message, TAKT_MASKED);
}

/* Frees `text`. */
static char *keep(takt_buffer *text, takt_arena *arena) {
    static char nothing[] = TAKT_MASKED;
    char *kept = text->failed ? NULL : takt_arena_text(arena, takt_buffer_text(text), text->size);
    takt_buffer_free(text);
    return kept ? kept : nothing;
}

void takt_masker_apply_to_note(const takt_masker *masker, Takt__Pb__Note *note, takt_arena *arena) {
    takt_bytes message = message_in(note->kind, note->detail);
    if (!masker->hides_text || note->type != TAKT_NOTE_FAILURE || !message.size)
        return;
    const char *start = (const char *)message.data;
    takt_buffer text = {0};
    takt_buffer_printf(&text, "%.*s" TAKT_MASKED "%s", (int)(start - note->detail), note->detail,
                       start + message.size);
    note->detail = keep(&text, arena);
}

bool takt_masker_apply_to_detail(const takt_masker *masker, takt_detail_kind kind, char **text,
                                 takt_arena *arena) {
    if (!is_idle(masker) && **text && (kind == TAKT_DETAIL_STATE || kind == TAKT_DETAIL_CONTENTS)) {
        takt_buffer masked = {0};
        takt_mask_values(masker, *text, kind == TAKT_DETAIL_STATE, &masked);
        *text = keep(&masked, arena);
    }
    return kind != TAKT_DETAIL_PRINTED || !masker->hides_text;
}

void takt_masker_apply_to_steps(const takt_masker *masker, Takt__Pb__Steps *steps,
                                takt_arena *arena) {
    size_t count = steps->n_detail_text, kept = 0;
    if (is_idle(masker))
        return;
    /* Columns of unequal lengths stay so, and the block unsound. */
    if (steps->n_detail_step != count || steps->n_detail_kind != count ||
        steps->n_detail_effect != count)
        count = 0;
    for (size_t i = 0; i < count; i++) {
        steps->detail_step[kept] = steps->detail_step[i];
        steps->detail_kind[kept] = steps->detail_kind[i];
        steps->detail_effect[kept] = steps->detail_effect[i];
        steps->detail_text[kept] = steps->detail_text[i];
        kept += takt_masker_apply_to_detail(masker, (takt_detail_kind)steps->detail_kind[kept],
                                            &steps->detail_text[kept], arena);
    }
    steps->n_detail_text = kept;
    if (count)
        steps->n_detail_step = steps->n_detail_kind = steps->n_detail_effect = kept;
}
