#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "pattern/automaton.h"

/* Some of one node's children. */
typedef struct span {
    size_t word;
    uint64_t children;
    uint64_t absent; /* those of them that wait for an event not to come */
} span;

typedef struct member {
    uint32_t id;
    uint32_t last_node;
} member;

struct takt_patterns {
    takt_arena arena;
    takt_text_numbering keys; /* numbers the nodes */
    takt_buffer nodes;
    takt_buffer members;
    takt_buffer armed; /* of uint64_t */

    bool is_compiled; /* whether these two fit the members */
    takt_alphabet alphabet;
    takt_buffer spans;

    /* No absent stage's window ends before these. */
    uint64_t safe_turn, safe_ns;
    takt_buffer passed; /* of uint32_t: the nodes that accept the current event */
    takt_buffer matches;
};

static takt_node *node_at(const takt_patterns *patterns, size_t number) {
    return (takt_node *)patterns->nodes.data + number;
}

static size_t node_count(const takt_patterns *patterns) {
    return patterns->nodes.size / sizeof(takt_node);
}

static uint64_t *armed_word(const takt_patterns *patterns, size_t node) {
    return (uint64_t *)patterns->armed.data + node / TAKT_WORD_BITS;
}

static bool make_room(takt_patterns *patterns, uint32_t number) {
    return takt_array_at(&patterns->armed, number / TAKT_WORD_BITS, sizeof(uint64_t)) &&
           takt_array_at(&patterns->nodes, number, sizeof(takt_node));
}

takt_patterns *takt_patterns_new(void) {
    takt_patterns *patterns = calloc(1, sizeof *patterns);
    if (patterns && make_room(patterns, 0))
        return patterns;
    takt_patterns_free(patterns);
    return NULL;
}

void takt_patterns_free(takt_patterns *patterns) {
    if (!patterns)
        return;
    takt_alphabet_free(&patterns->alphabet);
    takt_text_numbering_free(&patterns->keys);
    takt_buffer *buffers[] = {&patterns->nodes, &patterns->members, &patterns->armed,
                              &patterns->spans, &patterns->passed,  &patterns->matches};
    for (size_t i = 0; i < TAKT_COUNT(buffers); i++)
        takt_buffer_free(buffers[i]);
    takt_arena_free(&patterns->arena);
    free(patterns);
}

static void append_key_part(takt_buffer *key, const char *text) {
    takt_buffer_printf(key, "%zu:%s", text ? strlen(text) + 1 : 0, text ? text : "");
}

/* 0 when memory runs out. */
static uint32_t find_or_add_node(takt_patterns *patterns, uint32_t parent,
                                 const takt_stage *stage) {
    takt_buffer key = {0};
    takt_buffer_printf(&key, "%" PRIu32 " %d %d %" PRIu64 " ", parent, stage->is_absent,
                       stage->window_is_time, stage->window);
    for (size_t role = 0; role < TAKT_ROLE_COUNT; role++)
        append_key_part(&key, stage->globs[role]);
    for (size_t i = 0; i < stage->test_count; i++) {
        takt_buffer_printf(&key, "%d ", stage->tests[i].comparison);
        append_key_part(&key, stage->tests[i].field);
        append_key_part(&key, stage->tests[i].value);
    }
    uint32_t number =
        key.failed ? 0 : takt_text_numbering_add(&patterns->keys, (char *)key.data, key.size);
    takt_buffer_free(&key);
    if (!number || !make_room(patterns, number))
        return 0;
    node_at(patterns, number)->stage = *stage;
    node_at(patterns, number)->parent = parent;
    return number;
}

takt_error takt_patterns_add(takt_patterns *patterns, const char *text, uint32_t id) {
    takt_pattern pattern;
    takt_error error = takt_pattern_parse(text, &patterns->arena, &pattern);
    if (error)
        return error;
    patterns->is_compiled = false;
    uint32_t last = 0;
    for (size_t i = 0; i < pattern.count; i++)
        if (!(last = find_or_add_node(patterns, last, &pattern.stages[i])))
            return takt_error_no_memory();
    takt_buffer_append(&patterns->members, &(member){id, last}, sizeof(member));
    if (patterns->members.failed)
        return takt_error_no_memory();
    node_at(patterns, last)->ends++;
    for (; last; last = node_at(patterns, last)->parent)
        node_at(patterns, last)->uses++;
    return TAKT_OK;
}

void takt_patterns_withdraw(takt_patterns *patterns, uint32_t id) {
    member *members = (member *)patterns->members.data;
    size_t kept = 0;
    for (size_t i = 0; i < patterns->members.size / sizeof *members; i++) {
        if (members[i].id != id) {
            members[kept++] = members[i];
            continue;
        }
        node_at(patterns, members[i].last_node)->ends--;
        for (uint32_t at = members[i].last_node; at; at = node_at(patterns, at)->parent)
            if (--node_at(patterns, at)->uses == 0)
                *armed_word(patterns, at) &= ~takt_bit_of(at);
        patterns->is_compiled = false;
    }
    patterns->members.size = kept * sizeof *members;
}

bool takt_patterns_test_fields(const takt_patterns *patterns) {
    for (size_t i = 1; i < node_count(patterns); i++)
        if (node_at(patterns, i)->uses && node_at(patterns, i)->stage.test_count)
            return true;
    return false;
}

bool takt_patterns_remember(const takt_patterns *patterns) {
    for (size_t i = 1; i < node_count(patterns); i++)
        if (node_at(patterns, i)->uses && node_at(patterns, i)->parent)
            return true;
    return false;
}

void takt_patterns_restart(takt_patterns *patterns) {
    for (size_t i = 1; i < node_count(patterns); i++)
        if (node_at(patterns, i)->parent)
            *armed_word(patterns, i) &= ~takt_bit_of(i);
}

/* Gives each parent room for a span a child, then fills in as few as will do. */
static bool link_children(takt_patterns *patterns) {
    size_t count = node_count(patterns);
    patterns->spans.size = 0;
    if (!takt_array_at(&patterns->spans, count, sizeof(span)))
        return false;
    for (size_t i = 0; i < count; i++)
        node_at(patterns, i)->span_count = 0;
    for (size_t i = 1; i < count; i++)
        node_at(patterns, node_at(patterns, i)->parent)->span_count++;
    for (uint32_t i = 0, first = 0; i < count; i++) {
        node_at(patterns, i)->first_span = first;
        first += node_at(patterns, i)->span_count;
        node_at(patterns, i)->span_count = 0;
    }
    for (size_t i = 1; i < count; i++) {
        const takt_node *child = node_at(patterns, i);
        takt_node *parent = node_at(patterns, child->parent);
        span *spans = (span *)patterns->spans.data + parent->first_span;
        if (!child->uses)
            continue;
        if (!parent->span_count || spans[parent->span_count - 1].word != i / TAKT_WORD_BITS)
            spans[parent->span_count++].word = i / TAKT_WORD_BITS;
        spans[parent->span_count - 1].children |= takt_bit_of(i);
        spans[parent->span_count - 1].absent |= child->stage.is_absent ? takt_bit_of(i) : 0;
    }
    return true;
}

static void note_window(takt_patterns *patterns, const takt_node *node) {
    uint64_t *safe = node->stage.window_is_time ? &patterns->safe_ns : &patterns->safe_turn;
    uint64_t end = (node->stage.window_is_time ? node->time_ns : node->turn) + node->stage.window;
    if (node->stage.window && end < *safe)
        *safe = end;
}

static size_t take_lowest(uint64_t *bits, size_t word) {
    size_t node = word * TAKT_WORD_BITS + (size_t)__builtin_ctzll(*bits);
    *bits &= *bits - 1;
    return node;
}

static void arm_children(takt_patterns *patterns, const takt_node *parent) {
    const span *spans = (const span *)patterns->spans.data + parent->first_span;
    uint64_t *armed = armed_word(patterns, 0);
    for (const span *part = spans; part < spans + parent->span_count; part++) {
        for (uint64_t fresh = part->absent & ~armed[part->word]; fresh;) {
            takt_node *child = node_at(patterns, take_lowest(&fresh, part->word));
            child->turn = parent->turn;
            child->time_ns = parent->time_ns;
            note_window(patterns, child);
        }
        armed[part->word] |= part->children;
    }
}

static bool compile(takt_patterns *patterns) {
    takt_alphabet_free(&patterns->alphabet);
    patterns->is_compiled =
        takt_alphabet_init(&patterns->alphabet, node_at(patterns, 0), node_count(patterns)) &&
        link_children(patterns);
    if (patterns->is_compiled)
        arm_children(patterns, node_at(patterns, 0));
    return patterns->is_compiled;
}

static void report(takt_patterns *patterns, size_t node, uint64_t since) {
    const member *members = (const member *)patterns->members.data;
    for (size_t i = 0; i < patterns->members.size / sizeof *members; i++)
        if (members[i].last_node == node)
            takt_buffer_append(&patterns->matches, &(takt_pattern_match){members[i].id, since},
                               sizeof(takt_pattern_match));
}

static bool is_beyond(const takt_stage *stage, const takt_node *start,
                      const takt_pattern_event *event) {
    uint64_t from = stage->window_is_time ? start->time_ns : start->turn;
    uint64_t now = stage->window_is_time ? event->time_ns : event->turn;
    return stage->window && now > from && now - from > stage->window;
}

/* With no event, the run is over. */
static void close_windows(takt_patterns *patterns, const takt_pattern_event *event) {
    patterns->safe_turn = patterns->safe_ns = UINT64_MAX;
    for (size_t word = 0; word < patterns->armed.size / sizeof(uint64_t); word++) {
        for (uint64_t bits = armed_word(patterns, 0)[word]; bits;) {
            size_t number = take_lowest(&bits, word);
            const takt_node *node = node_at(patterns, number);
            if (!node->stage.is_absent)
                continue;
            if (event ? is_beyond(&node->stage, node, event) : !node->stage.window) {
                *armed_word(patterns, number) &= ~takt_bit_of(number);
                report(patterns, number, node->turn);
            } else {
                note_window(patterns, node);
            }
        }
    }
}

static void try_node(takt_patterns *patterns, uint32_t number, const takt_pattern_event *event) {
    const takt_node *node = node_at(patterns, number);
    const takt_node *parent = node_at(patterns, node->parent);
    const takt_stage *stage = &node->stage;
    for (size_t i = 0; i < stage->test_count; i++) {
        const takt_field_test *test = &stage->tests[i];
        if (!event->field ||
            !takt_field_test_passes(test, event->field(event->context, test->field)))
            return;
    }
    if (node->parent)
        *armed_word(patterns, number) &= ~takt_bit_of(number);
    if (stage->is_absent || is_beyond(stage, parent, event))
        return;
    if (node->ends)
        report(patterns, number, node->parent ? parent->turn : event->turn);
    if (node->span_count)
        takt_buffer_append(&patterns->passed, &number, sizeof number);
}

static bool try_nodes(takt_patterns *patterns, const takt_pattern_event *event) {
    takt_alphabet *alphabet = &patterns->alphabet;
    const uint64_t *to = takt_alphabet_mask(alphabet, TAKT_ROLE_RECEIVER, event->receiver);
    const uint64_t *from = takt_alphabet_mask(alphabet, TAKT_ROLE_SENDER, event->sender);
    const uint64_t *of = takt_alphabet_mask(alphabet, TAKT_ROLE_MESSAGE, event->message);
    if (!to || !from || !of)
        return false;
    const uint64_t *armed = armed_word(patterns, 0);
    uint64_t any_keyed = 0;
    for (size_t word = 0, words = alphabet->words; word < words; word++) {
        uint64_t bits = armed[word] & to[word] & from[word] & of[word];
        if (!bits)
            continue;
        any_keyed |= bits & alphabet->keyed[word];
        for (bits &= ~alphabet->keyed[word]; bits;)
            try_node(patterns, (uint32_t)take_lowest(&bits, word), event);
    }
    for (uint32_t field = any_keyed ? takt_text_numbering_count(&alphabet->fields) : 0; field;
         field--) {
        for (uint32_t number = takt_alphabet_first_with_value(alphabet, field, event); number;
             number = node_at(patterns, number)->next_with_value) {
            size_t word = number / TAKT_WORD_BITS;
            if (armed[word] & to[word] & from[word] & of[word] & takt_bit_of(number))
                try_node(patterns, number, event);
        }
    }
    return true;
}

static takt_error give_matches(const takt_patterns *patterns, takt_pattern_matches *out) {
    *out = (takt_pattern_matches){(const takt_pattern_match *)patterns->matches.data,
                                  patterns->matches.size / sizeof(takt_pattern_match)};
    return patterns->matches.failed || patterns->passed.failed ? takt_error_no_memory() : TAKT_OK;
}

takt_error takt_patterns_feed(takt_patterns *patterns, const takt_pattern_event *event,
                              takt_pattern_matches *out) {
    *out = (takt_pattern_matches){0};
    patterns->matches.size = patterns->passed.size = 0;
    if (!patterns->is_compiled && !compile(patterns))
        return takt_error_no_memory();
    if (event->turn > patterns->safe_turn || event->time_ns > patterns->safe_ns)
        close_windows(patterns, event);
    if (event->message && !try_nodes(patterns, event))
        return takt_error_no_memory();
    /* Only now, so that one event is never two stages of a pattern. */
    for (size_t i = 0; i < patterns->passed.size / sizeof(uint32_t); i++) {
        takt_node *node = node_at(patterns, ((const uint32_t *)patterns->passed.data)[i]);
        node->turn = event->turn;
        node->time_ns = event->time_ns;
        arm_children(patterns, node);
    }
    return give_matches(patterns, out);
}

takt_error takt_patterns_finish(takt_patterns *patterns, takt_pattern_matches *out) {
    patterns->matches.size = 0;
    close_windows(patterns, NULL);
    return give_matches(patterns, out);
}
