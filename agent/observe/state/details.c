#include "agent/observe/state/details.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "agent/core/facts.h"
#include "agent/core/virtual_threads.h"
#include "agent/hooks/akka/hooks.h"
#include "agent/jvm/java.h"
#include "agent/observe/state/mailbox.h"
#include "agent/observe/state/remote.h"
#include "agent/observe/state/render.h"
#include "agent/observe/state/sites.h"
#include "base/text.h"

enum {
    /* What a step has beyond this is left out. */
    MOST_TEXT = 16 << 20,
    LONGEST_LINE = 8 * 1024,
    RAREST_WALK = 1024, /* one wait in so many */
    STORED_KINDS = 1 << TAKT_DETAIL_STATE | 1 << TAKT_DETAIL_CONTENTS | 1 << TAKT_DETAIL_SITE |
                   1 << TAKT_DETAIL_PRINTED,
};

static uint32_t stored_kinds;
static bool names_waits;
static atomic_uint wanted_kinds;
static atomic_uint epoch;

static _Thread_local struct {
    takt_buffer details;  /* of takt_detail, with no text yet */
    takt_buffer texts;    /* terminated, in the same order */
    takt_buffer message;  /* the contents of what is about to be sent */
    takt_buffer arrival;  /* that is about to be passed on */
    takt_buffer lines[2]; /* unfinished, of standard output and error */
} gathered;

TAKT_CARRIED(gathered)

void takt_details_want(uint32_t kinds) {
    if (kinds & ~atomic_exchange(&wanted_kinds, kinds) & 1 << TAKT_DETAIL_STATE)
        epoch++;
}

bool takt_details_are_wanted(takt_detail_kind kind) {
    return (stored_kinds | atomic_load_explicit(&wanted_kinds, memory_order_relaxed)) >> kind & 1;
}

uint32_t takt_details_epoch(void) {
    return epoch;
}

takt_thread *takt_details_thread(void) {
    takt_thread *thread = takt_thread_current();
    return thread && thread->scheduler && !thread->aside ? thread : NULL;
}

/* `text` is valid UTF-8. */
static void add(takt_detail_kind kind, uint32_t effect, const char *text) {
    if (gathered.texts.size > MOST_TEXT)
        return;
    takt_buffer_append(&gathered.details, &(takt_detail){kind, effect, NULL}, sizeof(takt_detail));
    takt_buffer_append(&gathered.texts, text, strlen(text) + 1);
}

void takt_details_add(takt_detail_kind kind, const char *text) {
    const char *rest = text;
    while (*rest > 0)
        rest++;
    takt_buffer repaired = {0};
    if (*rest)
        takt_text_append_utf8(&repaired, text);
    add(kind, 0, *rest ? takt_buffer_text(&repaired) : text);
    takt_buffer_free(&repaired);
}

static void add_arrival(uint32_t effect) {
    if (gathered.arrival.size)
        add(TAKT_DETAIL_ARRIVAL, effect, takt_buffer_text(&gathered.arrival));
    gathered.arrival.size = 0;
}

void takt_details_arrive(const char *text) {
    add_arrival(UINT32_MAX);
    takt_buffer_append_text(&gathered.arrival, text);
}

static void hear_effect(uint32_t index, takt_effect_kind kind, uint64_t ordinal) {
    (void)ordinal;
    add_arrival(index);
    const char *site = takt_details_are_wanted(TAKT_DETAIL_SITE) ? takt_site_of_caller(0) : NULL;
    if (site)
        add(TAKT_DETAIL_SITE, index, site);
    if (kind > TAKT_EFFECT_DEAD_LETTER || !gathered.message.size)
        return;
    add(TAKT_DETAIL_CONTENTS, index, takt_buffer_text(&gathered.message));
    gathered.message.size = 0;
}

/* A library's connection polls its socket on every request, and walking its stack each time would
 * cost more than the rest of the recording. So an owner is asked ever more rarely while it has
 * nothing to say. */
static const char *site_of_wait(takt_owner *owner) {
    uint32_t misses = owner->library_waits++;
    if (misses < RAREST_WALK ? misses & (misses - 1) : misses % RAREST_WALK)
        return NULL;
    const char *site = takt_site_of_caller(0);
    if (site)
        owner->library_waits = 0;
    return site;
}

static bool may_have_details(const takt_step *step) {
    bool waits = names_waits && step->ending == TAKT_ENDING_BLOCKED &&
                 step->kind != TAKT_STEP_THREAD && step->kind != TAKT_STEP_SIGNAL;
    takt_thread *thread = waits ? takt_details_thread() : NULL;
    const char *site = thread && thread->acting ? site_of_wait(thread->acting) : NULL;
    if (site)
        add(TAKT_DETAIL_WAIT, 0, site);
    return site || takt_observers_want_all;
}

static void hear_step(takt_step *step) {
    if (!may_have_details(step))
        return;
    takt_buffer pause = {0};
    if (step->site && takt_details_are_wanted(TAKT_DETAIL_SITE))
        takt_site_append_with_own_caller(&pause, takt_facts_main_class());
    if (pause.size)
        add(TAKT_DETAIL_SITE, step->effect_count, takt_buffer_text(&pause));
    takt_buffer_free(&pause);
    size_t size = gathered.details.size;
    bool is_whole = !gathered.details.failed && !gathered.texts.failed;
    takt_detail *details = size && is_whole ? malloc(size + gathered.texts.size) : NULL;
    step->details = details;
    step->detail_count = details ? (uint32_t)(size / sizeof *details) : 0;
    if (details) {
        memcpy(details, gathered.details.data, size);
        const char *text = memcpy((char *)details + size, gathered.texts.data, gathered.texts.size);
        for (uint32_t i = 0; i < step->detail_count; i++, text += strlen(text) + 1)
            details[i].text = text;
    }
    gathered.details.size = gathered.texts.size = 0;
    if (!is_whole) {
        takt_buffer_free(&gathered.details);
        takt_buffer_free(&gathered.texts);
    }
}

static void JNICALL sending(JNIEnv *jni, jclass bridge, jobject envelope) {
    (void)bridge;
    if (!takt_details_thread())
        return;
    gathered.message.size = 0;
    if (takt_details_are_wanted(TAKT_DETAIL_CONTENTS))
        takt_render_message(jni, &gathered.message, takt_message_in(jni, envelope));
}

static void add_printed(takt_buffer *line, const char *text, size_t size) {
    for (const char *end = text + size; text < end; text++) {
        if (*text != '\n' && *text && line->size < LONGEST_LINE)
            takt_buffer_append(line, text, 1);
        if (*text != '\n')
            continue;
        line->size -= line->size && line->data[line->size - 1] == '\r';
        takt_details_add(TAKT_DETAIL_PRINTED, takt_buffer_text(line));
        line->size = 0;
    }
}

static void JNICALL printing(JNIEnv *jni, jclass bridge, jobject descriptor, jbyteArray bytes,
                             jint offset, jint length) {
    (void)bridge;
    if (!takt_details_are_wanted(TAKT_DETAIL_PRINTED) || !takt_details_thread() || !bytes)
        return;
    int number = (*jni)->GetIntField(jni, descriptor, takt_java.descriptor_number);
    if (number != STDOUT_FILENO && number != STDERR_FILENO)
        return;
    jbyte piece[1024];
    for (jint done = 0, size; done < length; done += size) {
        size = length - done < (jint)sizeof piece ? length - done : (jint)sizeof piece;
        (*jni)->GetByteArrayRegion(jni, bytes, offset + done, size, piece);
        if (takt_java_threw(jni))
            return;
        add_printed(&gathered.lines[number == STDERR_FILENO], (const char *)piece, (size_t)size);
    }
}

static void JNICALL displaying(JNIEnv *jni, jclass bridge, jstring json) {
    (void)bridge;
    const char *text = takt_details_thread() ? (*jni)->GetStringUTFChars(jni, json, NULL) : NULL;
    if (!text)
        return;
    takt_observers_want_all = true;
    takt_details_add(TAKT_DETAIL_DISPLAY, text);
    (*jni)->ReleaseStringUTFChars(jni, json, text);
}

#define STATE "invokestatic java/lang/TaktState."

static const takt_hook hooks[] = {
    {TAKT_HOOK_ENTRY, "java/io/FileOutputStream", "write([BII)V",
     .code = "aload_0 | getfield this.fd:Ljava/io/FileDescriptor; | aload_1 | iload_2 | iload_3 "
             "| " STATE "printing(Ljava/io/FileDescriptor;[BII)V"},
};

static const takt_hook display_hook = {
    TAKT_HOOK_ENTRY, "takt/api/Display", "show(Ljava/lang/String;)V",
    .code = "aload_0 | " STATE "displaying(Ljava/lang/String;)V"};

static const takt_native natives[] = {
    TAKT_NATIVE(TaktState, sending, sending),
    TAKT_NATIVE(TaktState, printed, printing),
    TAKT_NATIVE(TaktState, displaying, displaying),
};

static bool load(takt_setup *setup) {
    const takt_options *options = takt_setup_options(setup);
    if (!takt_the_control->has_schedule)
        return false;
    takt_setup_hooks(setup, &display_hook, 1);
    takt_remote_load(setup);
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
    if (options->state || options->listen) {
        takt_setup_hooks(setup, hooks, TAKT_COUNT(hooks));
        takt_actor_hooks_add(setup, TAKT_ACTOR_MESSAGES);
    }
    names_waits = options->profile || takt_options_have_window(options);
    stored_kinds = options->state ? STORED_KINDS : 0;
    if (options->state || options->listen)
        takt_observers_want_all = true;
    static takt_observer observer = {.effect = hear_effect, .step_ended = hear_step};
    takt_observers_add(&observer);
    carry_gathered();
    return true;
}

static void thread_end(takt_thread *thread) {
    (void)thread;
    /* The thread that halts the JVM ends before its last step does. */
    if (gathered.details.size)
        return;
    takt_buffer_free(&gathered.details);
    takt_buffer_free(&gathered.texts);
    takt_buffer_free(&gathered.message);
    takt_buffer_free(&gathered.arrival);
    takt_buffer_free(&gathered.lines[0]);
    takt_buffer_free(&gathered.lines[1]);
}

const takt_part takt_details_part = {
    .name = "details", .depth = TAKT_DEPTH_OUTSIDE_EFFECT, .load = load, .thread_end = thread_end};
