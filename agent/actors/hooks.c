#include "agent/actors/hooks.h"

#include <string.h>

#include "agent/actors/rows.h"
#include "agent/jvm/jvm.h"
#include "base/glob.h"

static const takt_actor_rows *const libraries[] = {takt_akka_rows, takt_pekko_rows, NULL};

static unsigned use_of(const takt_options *options) {
    if (options->mode == TAKT_MODE_PROFILE)
        return TAKT_ROWS_PROFILE;
    if (options->mode == TAKT_MODE_RECORD)
        return TAKT_ROWS_RECORD;
    return options->parallel ? TAKT_ROWS_RETRACE : TAKT_ROWS_SEEDED;
}

static const char *const roots[] = {
    "*/actor/ActorCell.invoke",
    "*/actor/ActorCell.systemInvoke",
    "*/dispatch/TaskInvocation.run",
};

void takt_actor_hooks_load(takt_setup *setup) {
    unsigned use = use_of(takt_setup_options(setup));
    for (const takt_actor_rows *const *library = libraries; *library; library++) {
        for (const takt_actor_rows *table = *library; table->rows; table++) {
            if (table->use & use)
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

static const takt_hook *first_missing(const takt_rewritten_class *rewritten, unsigned use) {
    for (const takt_actor_rows *const *library = libraries; *library; library++) {
        for (const takt_actor_rows *table = *library; table->rows; table++) {
            for (size_t i = 0; table->is_required && (table->use & use) && i < table->count; i++) {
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

void takt_actor_hooks_check(const takt_rewritten_class *rewritten) {
    if (!(rewritten->groups & TAKT_GROUP_LIBRARY))
        return;
    takt_run *run = takt_run_current();
    const takt_hook *row = first_missing(rewritten, use_of(takt_run_options(run)));
    if (!row)
        return;
    takt_buffer sentence = {0};
    takt_buffer_printf(&sentence, "this version of %s is not supported: the hook on ",
                       rewritten->name[0] == 'a' ? "Akka" : "Pekko");
    append_dotted(&sentence, row->call ? row->call : row->member);
    takt_buffer_append_text(&sentence, " found no place in ");
    append_dotted(&sentence, rewritten->name);
    if (use_of(takt_run_options(run)) & TAKT_ROWS_SERIAL)
        takt_run_exit(run, TAKT_OUTCOME_FAILED, TAKT_END_EXIT, takt_buffer_text(&sentence));
    takt_run_uncontrolled(run, "hook", "%s", takt_buffer_text(&sentence));
    takt_say("%s, so the trace will be incomplete", takt_buffer_text(&sentence));
    takt_buffer_free(&sentence);
}
