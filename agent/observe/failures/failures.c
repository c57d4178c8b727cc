/* What failed: exceptions in threads and actors, restarts, asks that timed out, and messages that
 * nobody handled. Each is a note in the trace, in every mode, made while the thread is hidden. */
#include <stdatomic.h>
#include <string.h>

#include "agent/core/account.h"
#include "agent/core/part.h"
#include "agent/hooks/akka/hooks.h"
#include "agent/hooks/akka/names/names.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/names.h"
#include "agent/jvm/stack.h"
#include "agent/observe/failures/throwable.h"
#include "ipc/ask_timeout.h"

/* So that a flood of one kind leaves room in the trace for the others. */
enum {
    MOST_OF_A_KIND = 100,
    /* Past that, an exception or an ask is still noted if it is the first of its class. */
    MOST_CLASSES = 200,
    NOTED_FRAMES = 32,
    LOCAL_REFERENCES = 64
};

typedef struct failure {
    JNIEnv *jni;
    jobject subject; /* an exception, or an event of the library's */
    takt_buffer detail;
    takt_buffer stack;
} failure;

static const char *actor_path(void) {
    const takt_thread *thread = takt_thread_current();
    const takt_account *account = thread ? takt_account_of(thread) : NULL;
    return account && account->path ? account->path : "an actor";
}

static const char *class_name_of(JNIEnv *jni, jobject object) {
    return object ? takt_name_text(takt_name_of_class(jni, (*jni)->GetObjectClass(jni, object)))
                  : "null";
}

static bool ends_with(const char *text, const char *end) {
    size_t length = strlen(text);
    return length >= strlen(end) && strcmp(text + length - strlen(end), end) == 0;
}

static void describe_uncaught(failure *f) {
    jvmtiThreadInfo thread = {0};
    TAKT_JVMTI(GetThreadInfo, NULL, &thread);
    takt_throwable_append_summary(&f->detail, f->jni, f->subject);
    takt_buffer_printf(&f->detail, " in thread %s", thread.name ? thread.name : "");
    takt_throwable_append_stack(&f->stack, f->jni, f->subject);
    takt_jvm_release(thread.name);
}

/* This is how the library closes a socket whose handler has stopped. */
static bool closes_socket(const char *exception) {
    static const char SOCKETS[] = "/system/IO-";
    return ends_with(exception, TAKT_AKKA_DEATH_PACT) &&
           strncmp(actor_path(), SOCKETS, strlen(SOCKETS)) == 0;
}

static void describe_exception(failure *f) {
    const char *name = class_name_of(f->jni, f->subject);
    /* The first carries on what a typed supervisor has already seen. */
    if (ends_with(name, "TypedActorFailedException") || closes_socket(name))
        return;
    jthrowable thrown = takt_throwable_unwrap(f->jni, f->subject);
    takt_throwable_append_summary(&f->detail, f->jni, thrown);
    takt_buffer_printf(&f->detail, " in %s", actor_path());
    takt_throwable_append_stack(&f->stack, f->jni, thrown);
}

static void describe_restart(failure *f) {
    takt_buffer_printf(&f->detail, "%s restarts after %s", actor_path(),
                       class_name_of(f->jni, takt_throwable_unwrap(f->jni, f->subject)));
}

static void describe_timeout(failure *f) {
    takt_throwable_append_message(&f->detail, f->jni, f->subject);
    const char *advice = strstr(takt_buffer_text(&f->detail), " A typical reason");
    if (advice)
        f->detail.size = (size_t)(advice - takt_buffer_text(&f->detail));
}

/* An event is a case class in the library's package `actor`, as ActorRef is. */
static jobject recipient_of(JNIEnv *jni, jobject event, jclass type) {
    char *signature = NULL;
    if (TAKT_JVMTI(GetClassSignature, type, &signature, NULL) != JVMTI_ERROR_NONE)
        return NULL;
    takt_buffer descriptor = {0};
    takt_buffer_printf(&descriptor, "%.*s/" TAKT_AKKA_REFERENCE_NAME ";",
                       (int)(strrchr(signature, '/') - signature), signature);
    jfieldID field =
        (*jni)->GetFieldID(jni, type, TAKT_AKKA_EVENT_RECIPIENT, takt_buffer_text(&descriptor));
    (*jni)->ExceptionClear(jni);
    takt_buffer_free(&descriptor);
    takt_jvm_release(signature);
    return field ? (*jni)->GetObjectField(jni, event, field) : NULL;
}

/* The path in `Actor[akka://system/user/a#123]`. */
static void append_path(takt_buffer *text, JNIEnv *jni, jobject reference) {
    /* Asking an ask for its path would make it register one. */
    if (!reference || ends_with(class_name_of(jni, reference), TAKT_AKKA_ASK_REFERENCE)) {
        takt_buffer_append_text(text, "an ask that had ended");
        return;
    }
    jclass type = (*jni)->GetObjectClass(jni, reference);
    jmethodID to_string = (*jni)->GetMethodID(jni, type, "toString", "()Ljava/lang/String;");
    jstring words = to_string ? (*jni)->CallObjectMethod(jni, reference, to_string) : NULL;
    (*jni)->ExceptionClear(jni);
    takt_buffer whole = {0};
    takt_string_append(&whole, jni, words);
    const char *address = strstr(takt_buffer_text(&whole), "://");
    const char *path = address ? strchr(address + strlen("://"), '/') : NULL;
    if (path)
        takt_buffer_append(text, path, strcspn(path, "#]"));
    takt_buffer_free(&whole);
}

static void describe_message(failure *f) {
    JNIEnv *jni = f->jni;
    jclass type = (*jni)->GetObjectClass(jni, f->subject);
    jfieldID message = (*jni)->GetFieldID(jni, type, TAKT_AKKA_EVENT_MESSAGE, "Ljava/lang/Object;");
    if (!message) {
        (*jni)->ExceptionClear(jni);
        return;
    }
    jobject content = (*jni)->GetObjectField(jni, f->subject, message);
    takt_buffer_printf(&f->detail, "%s to ", class_name_of(jni, content));
    append_path(&f->detail, jni, recipient_of(jni, f->subject, type));
    /* The library's own actors lose a few of its own messages at every shutdown. */
    if (content && strstr(takt_buffer_text(&f->detail), " to /system/") &&
        takt_group_of_class(jni, (*jni)->GetObjectClass(jni, content)) == TAKT_GROUP_LIBRARY)
        f->detail.size = 0;
    else
        takt_stack_append(&f->stack, NULL, "", NOTED_FRAMES);
}

enum {
    UNCAUGHT,
    THROWN_BY_ACTOR,
    RESTARTED,
    TIMED_OUT
};

/* In the order of the numbers that the rows pass. */
static struct {
    const char *kind;
    void (*describe)(failure *f);
    atomic_uint count;
} kinds[] = {
    {.kind = "exception", .describe = describe_uncaught},
    {.kind = "exception", .describe = describe_exception},
    {.kind = "restart", .describe = describe_restart},
    {.kind = TAKT_FAILURE_OF_ASK, .describe = describe_timeout},
    {.kind = "dead-letter", .describe = describe_message},
    {.kind = "unhandled", .describe = describe_message},
    {.kind = "dropped", .describe = describe_message},
};

static _Atomic takt_name noted_classes[MOST_CLASSES];

static takt_name class_asked(JNIEnv *jni, jthrowable timeout) {
    takt_buffer sentence = {0}, message_class = {0};
    takt_throwable_append_message(&sentence, jni, timeout);
    takt_ask_timeout_read(takt_buffer_text(&sentence), &message_class);
    takt_name name = takt_name_of(takt_buffer_text(&message_class));
    takt_buffer_free(&sentence);
    takt_buffer_free(&message_class);
    return name;
}

/* A search tells planned exceptions by their class, and an objective tells asks by their
 * message's. No flood of one class may hide another. */
static bool is_first_of_its_class(JNIEnv *jni, jthrowable thrown, jint kind) {
    jthrowable telling = kind == THROWN_BY_ACTOR ? takt_throwable_unwrap(jni, thrown) : thrown;
    takt_name name = kind == TIMED_OUT
                         ? class_asked(jni, thrown)
                         : takt_name_of_class(jni, (*jni)->GetObjectClass(jni, telling));
    for (size_t i = 0; i < MOST_CLASSES; i++) {
        takt_name known = 0;
        if (atomic_compare_exchange_strong(&noted_classes[i], &known, name) || known == name)
            return !known;
    }
    return false;
}

static void JNICALL note(JNIEnv *jni, jclass type, jobject subject, jint kind) {
    (void)type;
    bool is_flood = kinds[kind].count > MOST_OF_A_KIND;
    bool has_class = kind == UNCAUGHT || kind == THROWN_BY_ACTOR || kind == TIMED_OUT;
    if ((is_flood && !has_class) || (*jni)->PushLocalFrame(jni, LOCAL_REFERENCES) != JNI_OK)
        return;
    failure f = {.jni = jni, .subject = subject};
    bool is_novel = has_class && is_first_of_its_class(jni, subject, kind);
    bool is_counted = !is_flood && !(is_novel && kinds[kind].count == MOST_OF_A_KIND);
    unsigned earlier = is_counted ? kinds[kind].count++ : MOST_OF_A_KIND + 1;
    if (is_novel || earlier < MOST_OF_A_KIND)
        kinds[kind].describe(&f);
    else if (earlier == MOST_OF_A_KIND)
        takt_buffer_printf(&f.detail, "there were more; only the first %d are listed",
                           MOST_OF_A_KIND);
    takt_run *run = takt_run_current();
    if (f.detail.size == 0)
        kinds[kind].count -= is_counted;
    else
        takt_run_note(run, &(takt_note){.type = TAKT_NOTE_FAILURE,
                                        .kind = kinds[kind].kind,
                                        .detail = takt_buffer_text(&f.detail),
                                        .turn = takt_run_turn(run),
                                        .stack = takt_buffer_text(&f.stack)});
    takt_buffer_free(&f.detail);
    takt_buffer_free(&f.stack);
    (*jni)->PopLocalFrame(jni, NULL);
}

static const takt_native natives[] = {TAKT_NATIVE(TaktFailures, note, note)};

static const takt_hook ROWS[] = {
    TAKT_JDK_FIELD("java/lang/Thread", "taktIsStopping:Z"),
    {TAKT_HOOK_ENTRY, "java/lang/Thread", "dispatchUncaughtException(*",
     .code = "aload_1" TAKT_FAILED(0)},
};

static bool load(takt_setup *setup) {
    takt_setup_hooks(setup, ROWS, TAKT_COUNT(ROWS));
    takt_actor_hooks_add(setup, TAKT_ACTOR_FAILURES);
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
    return true;
}

static takt_error run_begin(takt_run *run, takt_thread *main_thread) {
    (void)run, (void)main_thread;
    for (size_t i = 0; i < TAKT_COUNT(kinds); i++)
        kinds[i].count = 0;
    for (size_t i = 0; i < MOST_CLASSES; i++)
        noted_classes[i] = 0;
    return TAKT_OK;
}

/* A window forgets old failures, so each second has room for new ones. */
static void run_flush(takt_run *run) {
    for (size_t i = 0; takt_options_have_window(takt_run_options(run)) && i < TAKT_COUNT(kinds);
         i++)
        kinds[i].count = 0;
}

const takt_part takt_failures_part = {.name = "failures",
                                      .depth = TAKT_DEPTH_EFFECT,
                                      .run_flush = run_flush,
                                      .load = load,
                                      .run_begin = run_begin};
