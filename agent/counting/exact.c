#include "agent/counting/exact.h"

#include "agent/counting/frames.h"
#include "agent/jvm/bridge.h"
#include "agent/run/threads.h"

static const char NODE_CLASS[] = "java/lang/TaktNode";

static jmethodID write_tree;
static jmethodID enter_native;

/* The way from a root to the node that is being written. */
typedef struct path {
    takt_name root;
    takt_buffer frames; /* takt_frame_id, without the root */
    takt_stack stacks[TAKT_DEEPEST_STACK + 1];
} path;

static takt_stack descend(path *way, size_t depth, jint id) {
    if (depth == 0) {
        way->root = (takt_name)id;
        return way->stacks[0] = takt_frames_root(way->root);
    }
    if (way->frames.failed)
        return way->stacks[0];
    way->frames.size = (depth - 1) * sizeof(takt_frame_id);
    takt_buffer_append(&way->frames, &id, sizeof id);
    if (depth <= TAKT_DEEPEST_STACK)
        return way->stacks[depth] = takt_frames_call(way->stacks[depth - 1], id);
    return takt_frames_stack(NULL, way->root, (takt_frame_id *)way->frames.data,
                             way->frames.size / sizeof id);
}

/* Nodes arrive in preorder. */
static void JNICALL write_node(JNIEnv *jni, jclass type, jlong sink, jint depth, jint id,
                               jlong count) {
    (void)jni, (void)type;
    takt_stack stack = descend((path *)(intptr_t)sink, (size_t)depth, id);
    if (count > 0)
        takt_trace_writer_weigh(takt_run_writer(takt_run_current()), stack, (uint64_t)count, 0, 0);
}

static jint JNICALL root_of(JNIEnv *jni, jclass type, jlong context) {
    (void)type;
    const takt_thread *thread = takt_thread_at(jni, context);
    return thread->scratch.id ? (jint)thread->payer->root : -1;
}

static jint JNICALL note_full(JNIEnv *jni, jclass type) {
    (void)jni, (void)type;
    takt_run_uncontrolled(takt_run_current(), "exact-limit",
                          "calling contexts filled a quarter of the heap, so new ones are counted "
                          "by method under " TAKT_CUT_FRAME "; a larger -Xmx keeps them apart");
    return takt_frames_add((takt_frame_description){.name = TAKT_CUT_FRAME});
}

static const JNINativeMethod NATIVES[] = {
    TAKT_NATIVE("writeNode", "(JIIJ)V", write_node),
    TAKT_NATIVE("rootOf", "(J)I", root_of),
    TAKT_NATIVE("noteFull", "()I", note_full),
};

void takt_exact_load(takt_setup *setup) {
    takt_setup_natives(setup, NODE_CLASS, NATIVES, TAKT_COUNT(NATIVES));
}

void takt_exact_begin(JNIEnv *jni) {
    jclass type = takt_bridge_class(NODE_CLASS);
    write_tree = (*jni)->GetStaticMethodID(jni, type, "writeTree", "(Ljava/lang/Thread;J)V");
    enter_native = (*jni)->GetStaticMethodID(jni, type, "enterNative", "(IZ)V");
    (*jni)->CallStaticVoidMethod(jni, type, (*jni)->GetStaticMethodID(jni, type, "begin", "()V"));
    (*jni)->ExceptionClear(jni);
}

void takt_exact_enter_native(JNIEnv *jni, takt_frame_id frame, bool is_first) {
    (*jni)->CallStaticVoidMethod(jni, takt_bridge_class(NODE_CLASS), enter_native, frame, is_first);
    (*jni)->ExceptionClear(jni);
}

void takt_exact_write(JNIEnv *jni, const takt_thread *thread) {
    path way = {0};
    (*jni)->CallStaticVoidMethod(jni, takt_bridge_class(NODE_CLASS), write_tree, thread->object,
                                 (jlong)(intptr_t)&way);
    if ((*jni)->ExceptionCheck(jni)) {
        (*jni)->ExceptionClear(jni);
        takt_run_uncontrolled(takt_run_current(), "exact-limit",
                              "the heap or the stack was too full to write a thread's counts");
    }
    takt_buffer_free(&way.frames);
}
