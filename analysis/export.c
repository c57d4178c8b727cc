#include "analysis/export.h"

#include <inttypes.h>

#include "analysis/owners.h"

static takt_error on_owner(void *owners, const takt_owner_description *owner) {
    return takt_owners_describe(owners, owner);
}

static void write_text(takt_buffer *text, const char *key, const char *value) {
    if (*value)
        takt_json_member(text, ", ", key, value);
    else
        takt_buffer_printf(text, ", \"%s\": null", key);
}

static void write_id(takt_buffer *text, const char *key, takt_id id) {
    char digits[17] = "";
    if (id)
        snprintf(digits, sizeof digits, "%016" PRIx64, id);
    write_text(text, key, digits);
}

static void write_turn(const takt_trace_reader *reader, const takt_owners *owners, uint64_t number,
                       const takt_step *step, takt_buffer *text) {
    const takt_known_owner *owner = takt_owners_find(owners, step->owner);
    const takt_known_owner *sender = takt_owners_find(owners, step->sender);
    takt_buffer_printf(text, "{\"turn\": %" PRIu64, number);
    write_text(text, "kind", takt_step_kind_name(step->kind));
    write_text(text, "owner", owner ? owner->cost.path : "");
    write_text(text, "class", owner ? owner->cost.class_name : "");
    write_text(text, "message", takt_trace_reader_name(reader, step->name));
    write_text(text, "sender", sender ? sender->cost.path : "");
    write_id(text, "owner_id", step->owner);
    write_id(text, "sender_id", step->sender);
    takt_buffer_printf(text, ", \"ordinal\": %" PRIu64, step->ordinal);
    write_text(text, "ending", takt_ending_name(step->ending));
    takt_buffer_printf(text, ", \"time_ns\": %" PRIu64 ", \"cost\": %" PRIu64 "}\n", step->time_ns,
                       step->cost);
}

takt_error takt_export_jsonl(const takt_trace_reader *reader, takt_output *output) {
    takt_owners owners = {0};
    takt_step_cursor *cursor = NULL;
    const takt_step *step = NULL;
    takt_error error =
        takt_trace_reader_visit(reader, &(takt_trace_visitor){.owner = on_owner}, &owners);
    if (!error)
        error = takt_step_cursor_new(reader, &cursor);
    uint64_t turns = 0;
    while (!error && takt_output_drain(output) && !(error = takt_step_cursor_next(cursor, &step)) &&
           step)
        if (takt_step_is_turn(step->kind))
            write_turn(reader, &owners, ++turns, step, &output->text);
    takt_step_cursor_free(cursor);
    takt_owners_free(&owners);
    return error;
}
