/* Builds a profile from traces. */
#include "analysis/profile/profile.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/common/trace_folder.h"
#include "analysis/profile/owners.h"

typedef struct loader {
    takt_profile *profile;
    takt_buffer actors;
    takt_buffer messages;
    takt_buffer notes;

    /* Of the trace being read. */
    const takt_trace_reader *reader;
    takt_trace_summary run;
    takt_owners owners;
    takt_class_cost *names; /* by takt_name */
    uint32_t *calls;        /* by takt_stack */
} loader;

static takt_error on_owner(void *context, const takt_owner_description *owner) {
    return takt_owners_describe(&((loader *)context)->owners, owner);
}

static takt_error on_actor(void *context, takt_id id, uint64_t turns, uint64_t bytecodes) {
    takt_known_owner *owner = takt_owners_add(&((loader *)context)->owners, id);
    if (!owner)
        return takt_error_no_memory();
    owner->is_actor = true;
    owner->cost.turns += turns;
    owner->cost.bytecodes += bytecodes;
    return TAKT_OK;
}

static takt_error on_message(void *context, takt_name name, uint64_t turns, uint64_t bytecodes) {
    takt_class_cost *message = &((loader *)context)->names[name];
    message->turns += turns;
    message->bytecodes += bytecodes;
    return TAKT_OK;
}

static takt_error on_weight(void *context, takt_stack stack, uint64_t bytecodes, uint64_t samples,
                            uint64_t turn) {
    loader *load = context;
    (void)turn;
    takt_call_tree_charge(&load->profile->tree, load->calls[stack],
                          (takt_cost){bytecodes, samples});
    return TAKT_OK;
}

static takt_error map_stacks(loader *load, takt_arena *scratch) {
    takt_call_tree *tree = &load->profile->tree;
    uint32_t *methods = takt_arena_alloc(scratch, (size_t)load->run.frame_count + 1, 4);
    load->calls = takt_arena_alloc(scratch, (size_t)load->run.stack_count + 1, 4);
    if (!methods || !load->calls)
        return takt_error_no_memory();
    for (takt_frame frame = 1; frame <= load->run.frame_count; frame++) {
        takt_frame_description about = takt_trace_reader_frame(load->reader, frame);
        methods[frame] = takt_call_tree_method(tree, about.name, about.file, about.line);
    }
    for (takt_stack stack = 1; stack <= load->run.stack_count; stack++) {
        takt_stack caller = 0;
        takt_frame frame = takt_trace_reader_stack(load->reader, stack, &caller);
        load->calls[stack] = takt_call_tree_call(tree, load->calls[caller], methods[frame]);
    }
    return TAKT_OK;
}

static void count_step(loader *load, const takt_step *step) {
    load->run.bytecodes += step->cost;
    takt_known_owner *owner = takt_owners_find(&load->owners, step->owner);
    if (!owner || !owner->is_actor || !takt_step_is_turn(step->kind))
        return;
    uint64_t turns = step->kind != TAKT_STEP_RESUME;
    owner->cost.turns += turns;
    owner->cost.bytecodes += step->cost;
    on_message(load, takt_step_message(step), turns, step->cost);
}

/* Totals are written now and then, so in a cut trace the steps may say more than they do. */
static takt_error count_steps(loader *load) {
    takt_step_cursor *cursor = NULL;
    const takt_step *step = NULL;
    load->run.turns = load->run.step_turns;
    load->run.bytecodes = 0;
    takt_error error = takt_step_cursor_new(load->reader, &cursor);
    while (!error && !(error = takt_step_cursor_next(cursor, &step)) && step)
        count_step(load, step);
    takt_step_cursor_free(cursor);
    return error;
}

static const char *copy(takt_profile *profile, const char *text) {
    const char *kept = takt_arena_text(&profile->arena, text, strlen(text));
    profile->tree.failed |= !kept;
    return kept ? kept : "";
}

static void keep_rows(loader *load) {
    const takt_known_owner *owners = (const takt_known_owner *)load->owners.rows.data;
    for (size_t i = 0; i < load->owners.ids.count; i++) {
        if (!owners[i].is_actor)
            continue;
        takt_actor_cost actor = owners[i].cost;
        actor.path = copy(load->profile, actor.path);
        actor.system = copy(load->profile, actor.system);
        actor.class_name = copy(load->profile, actor.class_name);
        takt_buffer_append(&load->actors, &actor, sizeof actor);
    }
    for (takt_name name = 1; name <= load->run.name_count; name++) {
        takt_class_cost *message = &load->names[name];
        message->name = takt_trace_reader_name(load->reader, name);
        if (message->turns || message->bytecodes)
            takt_buffer_append(&load->messages, message, sizeof *message);
    }
}

static takt_error read_costs(loader *load, takt_profile_depth depth) {
    /* A window has no totals by actor or message, since they would be those of the whole run. */
    bool lacks_totals = !load->run.complete || (takt_options_have_window(&load->run.options) &&
                                                depth != TAKT_PROFILE_SUMMARY);
    bool from_steps = lacks_totals && load->run.step_turns > 0;
    takt_trace_visitor visitor = {
        .owner = on_owner,
        .actor = from_steps ? NULL : on_actor,
        .message = from_steps ? NULL : on_message,
        .weight = on_weight,
    };
    takt_arena scratch = {0};
    load->names = takt_arena_alloc(&scratch, (size_t)load->run.name_count + 1, sizeof *load->names);
    if (!load->names)
        return takt_error_no_memory();
    takt_error error = TAKT_OK;
    if (depth != TAKT_PROFILE_SUMMARY && !(error = map_stacks(load, &scratch)))
        error = takt_trace_reader_visit(load->reader, &visitor, load);
    if (!error && from_steps)
        error = count_steps(load);
    if (!error)
        keep_rows(load);
    takt_owners_free(&load->owners);
    takt_arena_free(&scratch);
    return error;
}

static takt_error add_summary(loader *load, const char *path) {
    takt_trace_summary *sum = &load->profile->run;
    const takt_trace_summary *run = &load->run;
    takt_buffer_append(&load->notes, run->notes, run->note_count * sizeof *run->notes);
    if (load->profile->trace_count++ == 0) {
        *sum = *run;
        return TAKT_OK;
    }
    takt_buffer difference = {0};
    if (takt_runs_differ(sum, run, &difference)) {
        takt_error error =
            takt_error_new("%s cannot be added to the traces before it, which have different %s",
                           path, takt_buffer_text(&difference));
        takt_buffer_free(&difference);
        return error;
    }
    if (sum->complete && (!run->complete || sum->end.status == 0)) {
        sum->complete = run->complete;
        sum->damage = run->damage;
        sum->end.reason = run->end.reason;
        sum->end.status = run->end.status;
    }
    if (run->end.control < sum->end.control)
        sum->end.control = run->end.control;
    sum->options.profile &= run->options.profile;
    sum->options.exact &= run->options.exact;
    sum->overhead = (takt_overhead){0};
    sum->notes_dropped += run->notes_dropped;
    sum->step_turns += run->step_turns;
    sum->turns += run->turns;
    sum->bytecodes += run->bytecodes;
    sum->samples += run->samples;
    return TAKT_OK;
}

static takt_error add_trace(loader *load, const char *path, takt_profile_depth depth) {
    takt_trace_reader *reader = NULL;
    takt_error error = takt_trace_reader_open(path, &reader);
    if (error)
        return error;
    takt_buffer_append(&load->profile->readers, &reader, sizeof(void *));
    if (load->profile->readers.failed) {
        takt_trace_reader_free(reader);
        return takt_error_no_memory();
    }
    load->reader = reader;
    load->run = *takt_trace_reader_summary(reader);
    error = takt_trace_reader_number_notes(reader);
    if (!error)
        error = read_costs(load, depth);
    takt_trace_reader_close(reader);
    return error ? error : add_summary(load, path);
}

/* Moves `rows` into the profile's arena. */
static void *keep(takt_profile *profile, takt_buffer *rows, size_t row_size, size_t *count) {
    void *kept = takt_arena_alloc(&profile->arena, rows->size + 1, 1);
    profile->tree.failed |= !kept || rows->failed;
    *count = kept ? rows->size / row_size : 0;
    if (*count)
        memcpy(kept, rows->data, rows->size);
    takt_buffer_free(rows);
    return kept;
}

takt_error takt_profile_load(takt_profile *profile, const char *path, takt_profile_depth depth) {
    *profile = (takt_profile){.tree.folds_libraries = depth == TAKT_PROFILE_FOLDED};
    profile->path = copy(profile, path);
    loader load = {.profile = profile};
    takt_paths traces;
    takt_error error = takt_traces_at(path, &profile->arena, &traces);
    for (size_t i = 0; i < traces.count && !error; i++)
        error = add_trace(&load, traces.items[i], depth);
    profile->actors = keep(profile, &load.actors, sizeof(takt_actor_cost), &profile->actor_count);
    profile->messages =
        keep(profile, &load.messages, sizeof(takt_class_cost), &profile->message_count);
    profile->run.notes = keep(profile, &load.notes, sizeof(takt_note), &profile->run.note_count);
    return error ? error : takt_profile_finish(profile);
}
