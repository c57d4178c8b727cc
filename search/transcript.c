#include "search/transcript.h"

#include <inttypes.h>
#include <string.h>

enum {
    MOST_KEPT = 1 << 20,
    LEAST_TAIL = 1 << 16,
    LONGEST_LINE = 1 << 16,
};

/* FNV-1a, which does not mind how the bytes are cut into pieces. */
static const uint64_t HASH_PRIME = UINT64_C(0x100000001b3);

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

void takt_transcript_end(takt_transcript *transcript, const regex_t *watched) {
    if (!watched || transcript->has_match || !transcript->line.size)
        return;
    if (transcript->line.data[transcript->line.size - 1] == '\n')
        transcript->line.size--;
    if (transcript->line.size && transcript->line.data[transcript->line.size - 1] == '\r')
        transcript->line.size--;
    const char *line = takt_buffer_text(&transcript->line);
    /* The JVM and the agent say these because of takt. */
    bool is_programs =
        !starts_with(line, "Picked up JAVA_TOOL_OPTIONS:") && !starts_with(line, "takt: ");
    transcript->has_match = is_programs && regexec(watched, line, 0, NULL, 0) == 0;
    if (!transcript->has_match)
        transcript->line.size = 0;
}

static void keep(takt_buffer *text, char byte, size_t most) {
    if (text->size < most)
        takt_buffer_append(text, byte ? &byte : "\xc0\x80", byte ? 1 : 2);
}

static void keep_in_tail(takt_transcript *transcript, char byte) {
    takt_buffer *tail = &transcript->tail;
    if (tail->size >= (size_t)2 * LEAST_TAIL) {
        tail->size -= LEAST_TAIL;
        memmove(tail->data, tail->data + LEAST_TAIL, tail->size);
        transcript->left_out += LEAST_TAIL;
    }
    keep(tail, byte, SIZE_MAX);
}

void takt_transcript_add(takt_transcript *transcript, const char *bytes, size_t size,
                         const regex_t *watched) {
    for (const char *byte = bytes; byte < bytes + size; byte++) {
        transcript->hash = (transcript->hash ^ ((uint8_t)*byte + 1U)) * HASH_PRIME;
        if (transcript->text.size >= MOST_KEPT)
            keep_in_tail(transcript, *byte);
        keep(&transcript->text, *byte, MOST_KEPT);
        if (!watched || transcript->has_match)
            continue;
        keep(&transcript->line, *byte, LONGEST_LINE);
        if (*byte == '\n')
            takt_transcript_end(transcript, watched);
    }
}

void takt_transcript_append(const takt_transcript *transcript, takt_buffer *text) {
    takt_buffer_append(text, transcript->text.data, transcript->text.size);
    if (transcript->left_out)
        takt_buffer_printf(text, "\n(%" PRIu64 " bytes are left out)\n", transcript->left_out);
    takt_buffer_append(text, transcript->tail.data, transcript->tail.size);
}

void takt_transcript_free(takt_transcript *transcript) {
    takt_buffer_free(&transcript->tail);
    takt_buffer_free(&transcript->text);
    takt_buffer_free(&transcript->line);
    *transcript = (takt_transcript){0};
}
