/* What a frame says of the actors that the page watches. */
#include "analysis/profile/tree_json.h"
#include "base/random.h"
#include "base/source_spelling.h"
#include "debugger/web/frame_parts.h"

enum {
    MOST_LETTERS = 50
};

static const char NO_STATE[] = "The trace holds no state. Record with --state, or add the "
                               "program's command: takt view FILE -- CMD";

static bool may_ask(const takt_draft *draft) {
    return draft->status.has_state &&
           (draft->status.state_is_at_hand || !draft->wish->state_excuse);
}

static takt_error write_mailbox(takt_draft *draft, takt_id actor) {
    takt_session *session = draft->cast->session;
    takt_seen_messages letters = {0};
    takt_error error =
        may_ask(draft) ? takt_session_mailbox(session, actor, MOST_LETTERS, &draft->arena, &letters)
                       : TAKT_OK;
    if (error || !may_ask(draft)) {
        takt_error_free(error);
        error = takt_session_pending(session, actor, MOST_LETTERS, &draft->arena, &letters);
    }
    for (size_t i = 0; !error && i < letters.count; i++) {
        takt_write_comma(draft->out);
        takt_write_string(draft->out, "{\"sender\":", takt_short_name(letters.items[i].sender));
        takt_write_message(draft->out, ",\"what\":", letters.items[i].message,
                           letters.items[i].contents);
        takt_write_mark(draft, letters.items[i].mark);
        takt_buffer_append_text(draft->out, "}");
    }
    return error;
}

static void write_state(takt_draft *draft, takt_id actor) {
    takt_buffer *out = draft->out;
    takt_seen_state state = {0};
    takt_error error = may_ask(draft)
                           ? takt_session_state(draft->cast->session, actor, &draft->arena, &state)
                           : TAKT_OK;
    if (error || !may_ask(draft)) {
        const char *excuse = draft->status.has_state ? draft->wish->state_excuse : NO_STATE;
        takt_write_string(out, ",\"noState\":", error ? takt_error_text(error) : excuse);
        takt_error_free(error);
        return;
    }
    takt_buffer_append_text(out, ",\"fields\":[");
    for (size_t i = 0; i < state.field_count; i++) {
        takt_write_comma(out);
        takt_write_string(out, "[", state.fields[i].name);
        takt_write_string(out, ",", state.fields[i].value);
        takt_buffer_append_text(out, "]");
    }
    takt_buffer_append_text(out, "]");
}

static void write_method(const takt_method *method, takt_buffer *text) {
    takt_buffer label = {0};
    takt_source_frame_name(&label, method->name);
    takt_write_string(text, "[", takt_buffer_text(&label));
    takt_buffer_append_text(text, method->is_library ? ",true]" : ",false]");
    takt_buffer_free(&label);
}

static takt_error write_flame(takt_draft *draft, uint32_t number, takt_id actor) {
    takt_call_tree tree = {.folds_libraries = true};
    takt_output json = {0};
    takt_error error = takt_session_samples(draft->cast->session, actor, &tree);
    if (!error)
        error = takt_call_tree_finish(&tree);
    if (!error)
        takt_tree_json(&tree, write_method, &json);
    if (!error && takt_draft_takes_flame(
                      draft, number, takt_hash_text(takt_buffer_text(&json.text), json.text.size)))
        takt_buffer_printf(draft->out, ",\"flame\":%s", takt_buffer_text(&json.text));
    draft->out->failed |= json.text.failed;
    takt_buffer_free(&json.text);
    takt_call_tree_free(&tree);
    return error;
}

static takt_error write_detail(takt_draft *draft, takt_watch watch) {
    const takt_cast_entry *member = takt_cast_member(draft->cast, watch.actor);
    if (!member)
        return TAKT_OK;
    takt_id actor = member->who.id;
    takt_write_comma(draft->out);
    takt_buffer_printf(draft->out, "{\"id\":%u,\"mailbox\":[", watch.actor);
    takt_error error = actor ? write_mailbox(draft, actor) : TAKT_OK;
    takt_buffer_append_text(draft->out, "]");
    if (actor)
        write_state(draft, actor);
    else
        takt_write_string(draft->out, ",\"noState\":", "This is no actor.");
    if (!error && actor && watch.wants_flame && draft->status.has_costs)
        error = write_flame(draft, watch.actor, actor);
    takt_buffer_append_text(draft->out, "}");
    return error;
}

takt_error takt_draft_details(takt_draft *draft) {
    takt_error error = TAKT_OK;
    takt_buffer_append_text(draft->out, ",\"details\":[");
    for (size_t i = 0; i < draft->wish->watch_count && !error; i++)
        error = write_detail(draft, draft->wish->watches[i]);
    takt_buffer_append_text(draft->out, "]");
    return error;
}
