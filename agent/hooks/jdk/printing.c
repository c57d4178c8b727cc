#include "agent/hooks/jdk/printing.h"

#include <string.h>
#include <unistd.h>

#include "agent/jvm/java.h"
#include "base/text.h"

#define PRINTS(member_glob, arguments)                                                             \
    {                                                                                              \
        TAKT_HOOK_ENTRY, "java/io/FileOutputStream", member_glob,                                  \
            .code = "aload_0 | getfield this.fd:Ljava/io/FileDescriptor; | " arguments             \
                    " | invokestatic java/lang/TaktPoints.printing(Ljava/io/FileDescriptor;[BII)V" \
    }

static const takt_hook hooks[] = {
    PRINTS("write([BII)V", "aload_1 | iload_2 | iload_3"),
};

/* A stack trace's lines begin with a tab, and one may span two writes. */
static _Thread_local bool is_in_stack_line;

static _Thread_local takt_bytes line_in_hand;

void takt_printing_append_line(takt_buffer *text) {
    takt_buffer line = {0};
    size_t size = line_in_hand.size;
    takt_buffer_append(&line, line_in_hand.data,
                       size - (size && line_in_hand.data[size - 1] == '\n'));
    takt_text_append_terminal(text, takt_buffer_text(&line));
    takt_buffer_free(&line);
}

static void hash_lines(takt_thread *thread, const char *text, size_t size) {
    while (size) {
        const char *newline = memchr(text, '\n', size);
        size_t length = newline ? (size_t)(newline - text) + 1 : size;
        is_in_stack_line |= *text == '\t';
        line_in_hand = (takt_bytes){(const uint8_t *)text, length};
        /* Short, to keep the trace small; a wrong replay seldom gets only one line wrong. */
        if (!is_in_stack_line)
            takt_the_control->input(thread, TAKT_INPUT_PRINTED,
                                    (int64_t)(takt_hash_text(text, length) & UINT32_MAX));
        if (newline)
            is_in_stack_line = false;
        text += length;
        size -= length;
    }
    line_in_hand = (takt_bytes){0};
}

static void JNICALL printed(JNIEnv *jni, jclass bridge, jobject descriptor, jbyteArray bytes,
                            jint offset, jint length) {
    (void)bridge;
    takt_thread *thread = takt_thread_current();
    if (!takt_the_control->is_acting(thread))
        return;
    int number = (*jni)->GetIntField(jni, descriptor, takt_java.descriptor_number);
    if (number != STDOUT_FILENO && number != STDERR_FILENO)
        return;
    takt_buffer copy = {0};
    jbyte *text = takt_buffer_extend(&copy, (size_t)length);
    if (text)
        (*jni)->GetByteArrayRegion(jni, bytes, offset, length, text);
    if (text && !takt_java_threw(jni))
        hash_lines(thread, (const char *)text, (size_t)length);
    takt_buffer_free(&copy);
}

static const takt_native natives[] = {
    TAKT_NATIVE(TaktPoints, printed, printed),
};

void takt_printing_load(takt_setup *setup) {
    /* What a suite prints may hold numbers that the suites before it have counted up. */
    if (!takt_runs_are_suites())
        takt_setup_hooks(setup, hooks, TAKT_COUNT(hooks));
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
}
