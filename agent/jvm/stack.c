#include "agent/jvm/stack.h"

#include <classfile_constants.h>
#include <stdlib.h>

#include "agent/jvm/bridge.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/method.h"
#include "agent/jvm/names.h"

/* Room for the frames that are left out. */
enum {
    SKIPPED_ALLOWANCE = 32
};

static void append_place(takt_buffer *text, const takt_method *method, jvmtiFrameInfo frame) {
    if (frame.location < 0) {
        takt_buffer_append_text(text, "Native Method");
        return;
    }
    char *file = NULL;
    TAKT_JVMTI(GetSourceFileName, method->type, &file);
    takt_buffer_append_text(text, file ? file : "Unknown Source");
    uint32_t line = takt_method_line(frame.method, frame.location);
    if (file && line)
        takt_buffer_printf(text, ":%u", line);
    takt_jvm_release(file);
}

static bool append_frame(takt_buffer *text, JNIEnv *jni, jvmtiFrameInfo frame, const char *indent) {
    takt_method method;
    bool shown = takt_method_describe(frame.method, &method) &&
                 !takt_bridge_has(method.class_name) &&
                 !takt_signature_is_hidden(method.class_signature);
    if (shown) {
        takt_buffer_append_text(text, indent);
        takt_name_append_class(text, method.class_signature);
        takt_buffer_printf(text, ".%s(", method.name);
        append_place(text, &method, frame);
        takt_buffer_append_text(text, ")\n");
    }
    takt_method_release(jni, &method);
    return shown;
}

void takt_stack_append_frames(takt_buffer *text, const jvmtiFrameInfo *frames, jint count,
                              const char *indent, int limit) {
    for (jint i = 0; i < count && limit > 0; i++)
        limit -= append_frame(text, takt_jvm_jni(), frames[i], indent);
}

/* The interpreter steps past a monitorenter before it waits there. */
static void step_back_to_monitorenter(jvmtiFrameInfo *top) {
    jint size = 0;
    unsigned char *code = NULL;
    if (top->location <= 0 || TAKT_JVMTI(GetBytecodes, top->method, &size, &code))
        return;
    if (top->location < size && code[top->location] != JVM_OPC_monitorenter &&
        code[top->location - 1] == JVM_OPC_monitorenter)
        top->location--;
    takt_jvm_release(code);
}

void takt_stack_append(takt_buffer *text, jthread thread, const char *indent, int limit) {
    JNIEnv *jni = takt_jvm_jni();
    jint room = limit + SKIPPED_ALLOWANCE;
    jvmtiFrameInfo *frames = jni ? calloc((size_t)room, sizeof *frames) : NULL;
    jint count = 0;
    if (frames && TAKT_JVMTI(GetStackTrace, thread, 0, room, frames, &count) == JVMTI_ERROR_NONE) {
        if (count && thread)
            step_back_to_monitorenter(frames);
        takt_stack_append_frames(text, frames, count, indent, limit);
    }
    free(frames);
}
