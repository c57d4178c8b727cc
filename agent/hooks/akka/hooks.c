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

static uint32_t added_topics; /* a bit for each; fixed once the parts have loaded */
static const takt_setup *added_to;

static bool is_in_use(const takt_actor_rows *table) {
    return (added_topics >> table->topic & 1) && takt_control_needs(table->needs);
}

void takt_actor_hooks_add(takt_setup *setup, takt_actor_topic topic) {
    added_to = setup;
    added_topics |= 1U << topic;
    for (const takt_actor_rows *const *library = libraries; *library; library++) {
        for (const takt_actor_rows *table = *library; table->rows; table++) {
            if (table->topic == topic && is_in_use(table))
                takt_setup_hooks(setup, table->rows, table->count);
        }
    }
}

void takt_actor_hooks_load(takt_setup *setup) {
    takt_actor_hooks_add(setup, TAKT_ACTOR_CONTROL);
    takt_setup_roots(setup, roots, TAKT_COUNT(roots));
}

static bool found_place(const takt_hook *rows, size_t count,
                        const takt_rewritten_class *rewritten) {
    for (size_t i = 0; i < rewritten->row_count; i++) {
        for (const takt_hook *row = rows; row < rows + count; row++)
            if (rewritten->rows[i] == row)
                return true;
    }
    return false;
}

static bool is_missing(const takt_actor_rows *table, const takt_hook *row,
                       const takt_rewritten_class *rewritten) {
    bool names_class =
        table->check == TAKT_ROWS_REQUIRED
            ? takt_glob_matches(row->class_name, rewritten->name, strlen(rewritten->name))
            : strcmp(row->class_name, rewritten->name) == 0;
    if (!names_class || table->check == TAKT_ROWS_SPARE || row->is_optional ||
        !takt_setup_takes(added_to, row) || (row->groups && !(row->groups & rewritten->groups)))
        return false;
    return table->check == TAKT_ROWS_ALTERNATIVES
               ? !found_place(table->rows, table->count, rewritten)
               : !found_place(row, 1, rewritten);
}

static const takt_hook *first_missing(const takt_rewritten_class *rewritten, bool is_required) {
    for (const takt_actor_rows *const *library = libraries; *library; library++) {
        for (const takt_actor_rows *table = *library; table->rows; table++) {
            if ((table->check == TAKT_ROWS_REQUIRED) != is_required || !is_in_use(table))
                continue;
            for (size_t i = 0; i < table->count; i++) {
                if (is_missing(table, &table->rows[i], rewritten))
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

static void declare_incomplete(takt_buffer *reason) {
    takt_say("%s, so the results may be incomplete", takt_buffer_text(reason));
    takt_run_note(takt_run_current(), &(takt_note){.type = TAKT_NOTE_UNCONTROLLED,
                                                   .kind = "hook",
                                                   .detail = takt_buffer_text(reason)});
    takt_buffer_free(reason);
}

void takt_actor_hooks_check(const takt_rewritten_class *rewritten) {
    if (!(rewritten->groups & TAKT_GROUP_LIBRARY) || rewritten->is_spared)
        return;
    const takt_hook *required = first_missing(rewritten, true);
    const takt_hook *row =
        required || rewritten->failed ? required : first_missing(rewritten, false);
    if (!row)
        return;
    takt_buffer reason = {0};
    takt_buffer_append_text(&reason, "the hook on ");
    append_dotted(&reason, row->call ? row->call : row->member);
    takt_buffer_append_text(&reason, " found no place in ");
    append_dotted(&reason, rewritten->name);
    if (required)
        declare_unsupported(rewritten->name, &reason);
    else
        declare_incomplete(&reason);
}

static takt_error link_required_rows(const takt_actor_rows *library,
                                     const takt_class_source *classes) {
    takt_error lack = TAKT_OK;
    for (const takt_actor_rows *table = library; table->rows && !lack; table++) {
        takt_hook_set *set = NULL;
        if (table->check == TAKT_ROWS_REQUIRED && is_in_use(table))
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
