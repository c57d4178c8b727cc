/* Reads values back from the text that agent/observe/state/render.c makes of them, to hide their
 * fields. The text is untrusted, and a value that makes no sense is hidden whole. */
#include <string.h>

#include "ipc/masked_fields.h"

enum {
    DEEPEST_VALUE = 64
};

typedef struct scan {
    const takt_masker *masker;
    const char *at;
    takt_buffer *out;
    const char *fields; /* a message's own, which follow its first line; or NULL */
    bool is_log_event;
    int depth;
    bool failed;
} scan;

static takt_bytes between(const char *start, const char *end) {
    return (takt_bytes){(const uint8_t *)start, (size_t)(end - start)};
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static void pass(scan *text, size_t length) {
    takt_buffer_append(text->out, text->at, length);
    text->at += length;
}

static bool passes(scan *text, const char *word) {
    bool is_next = starts_with(text->at, word);
    pass(text, is_next ? strlen(word) : 0);
    return is_next;
}

static void hide_from(scan *text, size_t start) {
    if (!text->out->failed)
        text->out->size = start;
    takt_buffer_append_text(text->out, TAKT_MASKED);
}

static takt_bytes word_at(const char *text) {
    return between(text, text + strcspn(text, " ,=\"'()[]{}\n"));
}

/* The name in a line `name = value`; the whole line if it has none. */
static takt_bytes name_of_line(const char *line) {
    size_t length = strcspn(line, "\n");
    const char *end = memmem(line, length, " = ", strlen(" = "));
    return between(line, end ? end : line + length);
}

static void pass_string(scan *text) {
    const char *end = text->at + 1;
    for (; *end && *end != '\n' && *end != '"'; end++)
        end += *end == '\\' && end[1] && end[1] != '\n';
    text->failed |= *end != '"';
    pass(text, (size_t)(end - text->at) + (*end == '"'));
}

/* An apostrophe may also be part of an actor's path, and only these characters could mislead. */
static void pass_apostrophe(scan *text) {
    const char *at = text->at;
    bool is_literal = at[1] && strchr("\"()[]{}", at[1]) && at[2] == '\'';
    pass(text, is_literal ? 3 : 1);
}

static bool hides_place(const scan *text, takt_bytes label, size_t place) {
    if (text->depth > 1 || !text->fields || takt_masker_knows(text->masker, label))
        return takt_masker_hides_place(text->masker, label, place);
    const char *line = text->fields;
    for (; line && place > 0; place--)
        line = strchr(line + 1, '\n');
    return !line || text->is_log_event ||
           takt_masker_hides_field(text->masker, label, name_of_line(line + 1));
}

static void pass_value(scan *text);

static void pass_item(scan *text, takt_bytes label, char bracket, size_t place) {
    takt_bytes name = word_at(text->at);
    const char *sign = bracket == '(' ? " = " : "=";
    bool hides = false;
    if (label.size && name.size && *text->at != '/' && starts_with(text->at + name.size, sign)) {
        pass(text, name.size + strlen(sign));
        hides = takt_masker_hides_field(text->masker, label, name);
    } else if (bracket == '(' && !starts_with(text->at, "...")) {
        hides = hides_place(text, label, place);
    }
    size_t start = text->out->size;
    pass_value(text);
    if (hides && text->out->size > start)
        hide_from(text, start);
}

static void pass_group(scan *text, takt_bytes label) {
    char bracket = *text->at;
    if (text->depth == DEEPEST_VALUE) {
        text->failed = true;
        return;
    }
    pass(text, 1);
    text->depth++;
    size_t place = 0;
    do
        pass_item(text, label, bracket, place++);
    while (!text->failed && passes(text, ", "));
    text->depth--;
    text->failed |= !passes(text, bracket == '(' ? ")" : bracket == '[' ? "]" : "}");
}

/* A map's entry is one value. */
static void pass_value(scan *text) {
    while (!text->failed && *text->at && !strchr(")]}\n", *text->at) &&
           !starts_with(text->at, ", ")) {
        takt_bytes word = word_at(text->at);
        pass(text, word.size);
        if (*text->at && strchr("([{", *text->at))
            pass_group(text, word);
        else if (word.size)
            continue;
        else if (*text->at == '"')
            pass_string(text);
        else if (*text->at == '\'')
            pass_apostrophe(text);
        else
            pass(text, 1);
    }
}

static void pass_rest_of_line(scan *text, bool hides) {
    const char *end = text->at + strcspn(text->at, "\n");
    size_t start = text->out->size;
    text->failed = false;
    if (!hides)
        pass_value(text);
    if (hides || text->failed || text->at != end)
        hide_from(text, start);
    text->at = end;
}

void takt_mask_values(const takt_masker *masker, const char *text, bool is_state,
                      takt_buffer *out) {
    takt_bytes label = is_state ? takt_bytes_of(TAKT_LABEL_OF_STATE) : word_at(text);
    scan rest = {.masker = masker, .at = text, .out = out};
    bool hides = false;
    if (!is_state) {
        rest.fields = strchr(text, '\n');
        rest.is_log_event = masker->hides_text && strstr(text, "\n" TAKT_FIELD_OF_LOG_EVENT " = ");
    } else if (passes(&rest, TAKT_LABEL_OF_STATE " ")) {
        /* An FSM's behaviour is the value of this field. */
        hides = strstr(text, "\nstateName = ") &&
                takt_masker_hides_field(masker, label, takt_bytes_of("stateName"));
    }
    if (!passes(&rest, "(not running)"))
        pass_rest_of_line(&rest, hides);
    rest.fields = NULL;
    while (*rest.at) {
        passes(&rest, "\n");
        takt_bytes name = name_of_line(rest.at);
        hides = false;
        if (!passes(&rest, "stash: ") && rest.at[name.size] == ' ') {
            pass(&rest, name.size + strlen(" = "));
            hides = rest.is_log_event || takt_masker_hides_field(masker, label, name);
        }
        pass_rest_of_line(&rest, hides);
    }
}
