#include "agent/hooks/akka/hooks.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "agent/hooks/akka/rows.h"
#include "agent/jvm/jvm.h"
#include "base/glob.h"
#include "base/packages.h"

static const takt_actor_rows *const libraries[] = {takt_akka_rows, takt_pekko_rows, NULL};

static const char *const roots[] = {
    "*/actor/ActorCell.invoke",
    "*/actor/ActorCell.systemInvoke",
    "*/dispatch/TaskInvocation.run",
};

void takt_actor_hooks_load(takt_setup *setup) {
    for (const takt_actor_rows *const *library = libraries; *library; library++) {
        for (const takt_actor_rows *table = *library; table->rows; table++) {
            if (takt_control_needs(table->needs))
                takt_setup_hooks(setup, table->rows, table->count);
        }
    }
    takt_setup_roots(setup, roots, TAKT_COUNT(roots));
}

static bool is_missing(const takt_hook *row, const takt_rewritten_class *rewritten) {
    if (!takt_glob_matches(row->class_name, rewritten->name, strlen(rewritten->name)))
        return false;
    for (size_t i = 0; i < rewritten->row_count; i++) {
        if (rewritten->rows[i] == row)
            return false;
    }
    return true;
}

static const takt_hook *first_missing(const takt_rewritten_class *rewritten) {
    for (const takt_actor_rows *const *library = libraries; *library; library++) {
        for (const takt_actor_rows *table = *library; table->rows; table++) {
            for (size_t i = 0;
                 table->is_required && takt_control_needs(table->needs) && i < table->count; i++) {
                if (is_missing(&table->rows[i], rewritten))
                    return &table->rows[i];
            }
        }
    }
    return NULL;
}

static void append_dotted(takt_buffer *text, const char *name) {
    for (; *name && *name != '('; name++) {
        if (*name != '*')
            takt_buffer_append(text, *name == '/' ? "." : name, 1);
    }
}

#define UNSUPPORTED "this version of "

takt_error takt_actor_hooks_check_trace(takt_run *run, takt_thread *main_thread) {
    (void)main_thread;
    const takt_trace_reader *reader = takt_run_reader(run);
    const takt_trace_summary *recording = reader ? takt_trace_reader_summary(reader) : NULL;
    for (size_t i = 0; recording && i < recording->note_count; i++) {
        const takt_note *note = &recording->notes[i];
        if (strcmp(note->kind, "hook") == 0 &&
            strncmp(note->detail, UNSUPPORTED, strlen(UNSUPPORTED)) == 0)
            return takt_error_new("the trace cannot be replayed, since %s", note->detail);
    }
    return TAKT_OK;
}

static void declare_unsupported(const char *class_name, takt_buffer *reason) {
    takt_run *run = takt_run_current();
    takt_buffer sentence = {0};
    takt_buffer_printf(&sentence, UNSUPPORTED "%s is not supported: %s",
                       class_name[0] == 'a' ? "Akka" : "Pekko", takt_buffer_text(reason));
    if (takt_the_control->may_end_jvm)
        takt_run_exit(run, TAKT_OUTCOME_FAILED, TAKT_END_EXIT, takt_buffer_text(&sentence));
    takt_run_uncontrolled(run, "hook", "%s", takt_buffer_text(&sentence));
    takt_say("%s, so the trace will be incomplete", takt_buffer_text(&sentence));
    takt_buffer_free(&sentence);
    takt_buffer_free(reason);
}

void takt_actor_hooks_check(const takt_rewritten_class *rewritten) {
    if (!(rewritten->groups & TAKT_GROUP_LIBRARY) || rewritten->is_spared)
        return;
    const takt_hook *row = first_missing(rewritten);
    if (!row)
        return;
    takt_buffer reason = {0};
    takt_buffer_append_text(&reason, "the hook on ");
    append_dotted(&reason, row->call ? row->call : row->member);
    takt_buffer_append_text(&reason, " found no place in ");
    append_dotted(&reason, rewritten->name);
    declare_unsupported(rewritten->name, &reason);
}

static takt_error link_required_rows(const takt_actor_rows *library,
                                     const takt_class_source *classes) {
    takt_error lack = TAKT_OK;
    for (const takt_actor_rows *table = library; table->rows && !lack; table++) {
        takt_hook_set *set = NULL;
        if (table->is_required && takt_control_needs(table->needs))
            takt_error_free(takt_hook_set_new(table->rows, table->count, &set));
        lack = set ? takt_hook_set_links(set, classes) : TAKT_OK;
        takt_hook_set_free(set);
    }
    return lack;
}

/* One library in one loader. */
typedef struct copy {
    const takt_actor_rows *library;
    jweak loader;
    bool is_unfit;
    struct copy *next;
} copy;

bool takt_actor_hooks_are_unfit(const takt_rewritten_class *rewritten,
                                const takt_class_source *classes) {
    static copy *_Atomic copies;
    takt_bytes name = {(const uint8_t *)rewritten->name, strlen(rewritten->name)};
    const takt_actor_rows *library =
        takt_internal_name_is_in(name, TAKT_PACKAGES_AKKA)    ? takt_akka_rows
        : takt_internal_name_is_in(name, TAKT_PACKAGES_PEKKO) ? takt_pekko_rows
                                                              : NULL;
    if (!library)
        return false;
    JNIEnv *jni = rewritten->jni;
    for (const copy *known = copies; known; known = known->next) {
        if (known->library == library &&
            (*jni)->IsSameObject(jni, known->loader, rewritten->loader))
            return known->is_unfit;
    }
    takt_error lack = link_required_rows(library, classes);
    bool is_unfit = lack != TAKT_OK;
    copy *met = malloc(sizeof *met);
    if (met) {
        *met = (copy){library, (*jni)->NewWeakGlobalRef(jni, rewritten->loader), is_unfit, copies};
        while (!atomic_compare_exchange_weak(&copies, &met->next, met))
            continue;
    }
    if (is_unfit) {
        takt_buffer reason = {0};
        takt_buffer_append_text(&reason, "it lacks ");
        append_dotted(&reason, takt_error_text(lack));
        takt_error_free(lack);
        declare_unsupported(rewritten->name, &reason);
    }
    return is_unfit;
}
