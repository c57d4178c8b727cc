#include "pattern/parser.h"

#include <string.h>

#include "base/quantity.h"
#include "base/suggest.h"
#include "base/text.h"

#define SPACE " \t\r\n"
#define WORD_ENDS SPACE "(),<>=!~\""

/* After the first mistake nothing more is taken, so callers check once. */
typedef struct parser {
    const char *text;
    const char *at;
    takt_arena *arena;
    takt_error error;
} parser;

static const char *const KEYWORDS[] = {"then", "not", "to", "from", "within", NULL};

static void fail_at(parser *in, const char *place, const char *format, ...) TAKT_PRINTF(3, 4);

static void fail_at(parser *in, const char *place, const char *format, ...) {
    if (in->error)
        return;
    takt_buffer words = {0};
    takt_buffer before = {0};
    takt_buffer shown = {0};
    va_list arguments;
    va_start(arguments, format);
    takt_buffer_vprintf(&words, format, arguments);
    va_end(arguments);
    takt_buffer_append(&before, in->text, (size_t)(place - in->text));
    takt_text_append_terminal(&shown, takt_buffer_text(&before));
    int column = (int)takt_text_width(takt_buffer_text(&shown));
    shown.size = 0;
    takt_text_append_terminal(&shown, in->text);
    in->error = takt_error_new("%s\n  %s\n  %*s^", takt_buffer_text(&words),
                               takt_buffer_text(&shown), column, "");
    takt_buffer_free(&words);
    takt_buffer_free(&before);
    takt_buffer_free(&shown);
}

static const char *next(parser *in) {
    return in->at += strspn(in->at, SPACE);
}

static bool take_sign(parser *in, const char *sign) {
    bool found = !in->error && strncmp(next(in), sign, strlen(sign)) == 0;
    in->at += found ? strlen(sign) : 0;
    return found;
}

static bool sees_word(parser *in, const char *word) {
    size_t length = strcspn(next(in), WORD_ENDS);
    return length == strlen(word) && strncmp(in->at, word, length) == 0;
}

static bool take_keyword(parser *in, const char *keyword) {
    return sees_word(in, keyword) && take_sign(in, keyword);
}

static const char *keep(parser *in, const char *text, size_t length) {
    const char *copy = takt_arena_text(in->arena, text, length);
    if (!copy && !in->error)
        in->error = takt_error_no_memory();
    return copy ? copy : "";
}

static const char *take_quoted(parser *in) {
    const char *opening = in->at++;
    takt_buffer word = {0};
    for (; *in->at && *in->at != '"'; in->at++) {
        in->at += in->at[0] == '\\' && (in->at[1] == '"' || in->at[1] == '\\');
        takt_buffer_append(&word, in->at, 1);
    }
    if (!take_sign(in, "\""))
        fail_at(in, opening, "this quote is never closed");
    const char *text = takt_buffer_text(&word);
    text = keep(in, text, strlen(text));
    takt_buffer_free(&word);
    return text;
}

static const char *take_word(parser *in, const char *what) {
    if (*next(in) == '"')
        return take_quoted(in);
    size_t length = strcspn(in->at, WORD_ENDS);
    if (length == 0)
        fail_at(in, in->at, "expected %s", what);
    in->at += length;
    return keep(in, in->at - length, length);
}

static const char *take_name(parser *in, const char *what) {
    for (const char *const *keyword = KEYWORDS; *keyword; keyword++)
        if (sees_word(in, *keyword))
            fail_at(in, in->at, "expected %s before '%s'", what, *keyword);
    return take_word(in, what);
}

static takt_field_test take_test(parser *in) {
    static const struct {
        const char *sign;
        takt_comparison comparison;
    } SIGNS[] = {
        {"==", TAKT_IS_EQUAL},    {"!=", TAKT_IS_UNEQUAL}, {"<=", TAKT_IS_AT_MOST},
        {">=", TAKT_IS_AT_LEAST}, {"=", TAKT_IS_EQUAL},    {"<", TAKT_IS_LESS},
        {">", TAKT_IS_GREATER},   {"~", TAKT_IS_LIKE},
    };
    takt_field_test test = {.field = take_word(in, "a field's name"), .value = ""};
    for (size_t i = 0; i < TAKT_COUNT(SIGNS); i++) {
        if (take_sign(in, SIGNS[i].sign)) {
            test.comparison = SIGNS[i].comparison;
            test.value = take_word(in, "a value");
            return test;
        }
    }
    fail_at(in, next(in), "expected ==, !=, <, <=, >, >= or ~");
    return test;
}

static void take_tests(parser *in, takt_stage *stage) {
    takt_field_test tests[TAKT_MOST_FIELD_TESTS];
    size_t count = 0;
    do {
        if (count == TAKT_MOST_FIELD_TESTS)
            fail_at(in, next(in), "an event takes at most %d tests", TAKT_MOST_FIELD_TESTS);
        else
            tests[count++] = take_test(in);
    } while (take_sign(in, ","));
    if (!take_sign(in, ")"))
        fail_at(in, next(in), "expected ',' or ')'");
    takt_field_test *kept = takt_arena_alloc(in->arena, count, sizeof *kept);
    if (!kept && !in->error)
        in->error = takt_error_no_memory();
    stage->tests = kept ? memcpy(kept, tests, count * sizeof *kept) : NULL;
    stage->test_count = count;
}

static bool take_party(parser *in, const char *keyword, const char **glob) {
    const char *place = next(in);
    if (!take_keyword(in, keyword))
        return false;
    if (*glob)
        fail_at(in, place, "the event already says whom it goes %s", keyword);
    *glob = take_name(in, "an actor");
    return true;
}

static takt_stage take_event(parser *in) {
    takt_stage stage = {0};
    const char *first = take_name(in, "an actor's path or a message's class");
    bool has_arrow = take_sign(in, "<-");
    stage.globs[has_arrow || *first == '/' ? TAKT_ROLE_RECEIVER : TAKT_ROLE_MESSAGE] = first;
    if (has_arrow && *next(in) == '/')
        fail_at(in, in->at, "expected a message's class; a sender goes after 'from'");
    if (has_arrow)
        stage.globs[TAKT_ROLE_MESSAGE] = take_name(in, "a message's class");
    if (stage.globs[TAKT_ROLE_MESSAGE] && take_sign(in, "("))
        take_tests(in, &stage);
    while (take_party(in, "to", &stage.globs[TAKT_ROLE_RECEIVER]) ||
           take_party(in, "from", &stage.globs[TAKT_ROLE_SENDER]))
        continue;
    return stage;
}

static void take_window(parser *in, takt_stage *stage) {
    const char *place = next(in);
    const char *word = take_word(in, "a number of turns, or a duration such as 500ms");
    stage->window_is_time = takt_parse_duration(word, &stage->window);
    bool is_count = !stage->window_is_time && takt_parse_count(word, &stage->window);
    if (is_count && !take_keyword(in, "turns"))
        take_keyword(in, "turn");
    if (!stage->window_is_time && !is_count && !takt_parse_turns(word, &stage->window))
        fail_at(in, place, "expected a number of turns, or a duration such as 500ms");
    else if (stage->window == 0)
        fail_at(in, place, "nothing can follow within 0");
}

static void refuse_the_rest(parser *in, const takt_stage *last) {
    const char *place = next(in);
    if (last->is_absent && (sees_word(in, "then") || sees_word(in, "not")))
        fail_at(in, place, "'not followed by' and its event must end the pattern");
    if (sees_word(in, "within"))
        fail_at(in, place, "'within' comes once after each event but the first");
    size_t length = strcspn(place, WORD_ENDS);
    if (length)
        fail_at(in, place, "expected a keyword; did you mean '%s'?",
                takt_suggest(keep(in, place, length), KEYWORDS));
    fail_at(in, place, "expected 'then', 'not followed by' or the end of the pattern");
}

takt_error takt_pattern_parse(const char *text, takt_arena *arena, takt_pattern *out) {
    if (strnlen(text, TAKT_LONGEST_PATTERN + 1) > TAKT_LONGEST_PATTERN)
        return takt_error_new("a pattern has at most %d bytes", TAKT_LONGEST_PATTERN);
    parser in = {.text = text, .at = text, .arena = arena};
    takt_stage *last = out->stages;
    *last = take_event(&in);
    while (!in.error && *next(&in) && !last->is_absent) {
        if (last == &out->stages[TAKT_MOST_STAGES - 1])
            fail_at(&in, in.at, "a pattern has at most %d events", TAKT_MOST_STAGES);
        bool is_absent = take_keyword(&in, "not");
        if (is_absent && !(take_keyword(&in, "followed") && take_keyword(&in, "by")))
            fail_at(&in, next(&in), "expected 'not followed by'");
        if (!is_absent && !take_keyword(&in, "then"))
            break;
        *++last = take_event(&in);
        last->is_absent = is_absent;
        if (take_keyword(&in, "within"))
            take_window(&in, last);
    }
    if (*next(&in))
        refuse_the_rest(&in, last);
    out->count = (size_t)(last - out->stages) + 1;
    return in.error;
}
