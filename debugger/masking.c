#include "debugger/masking.h"

#include <string.h>

static void add_shapes(takt_masker *masker, char *const *shapes, size_t count) {
    for (size_t i = 0; i < count; i++)
        takt_masker_add_shape(masker, shapes[i]);
}

static void mask_step(takt_masker *masker, Takt__Live__Step *step, takt_arena *arena) {
    add_shapes(masker, step->shapes, step->n_shapes);
    size_t kept = 0;
    for (size_t i = 0; i < step->n_details; i++) {
        Takt__Live__Detail *detail = step->details[kept] = step->details[i];
        kept += takt_masker_apply_to_detail(masker, (takt_detail_kind)detail->kind, &detail->text,
                                            arena);
    }
    step->n_details = kept;
}

static void mask_reply(takt_masker *masker, Takt__Live__Reply *reply, takt_arena *arena) {
    add_shapes(masker, reply->shapes, reply->n_shapes);
    if (strncmp(reply->text, TAKT_LABEL_OF_STATE, strlen(TAKT_LABEL_OF_STATE)) == 0)
        takt_masker_apply_to_detail(masker, TAKT_DETAIL_STATE, &reply->text, arena);
    for (size_t i = 0; i < reply->n_work; i++)
        takt_masker_apply_to_detail(masker, TAKT_DETAIL_CONTENTS, &reply->work[i]->contents, arena);
}

takt_error takt_mask_event(takt_masker *masker, const Takt__Live__Event *event, takt_arena *arena) {
    switch (event->what_case) {
    case TAKT__LIVE__EVENT__WHAT_HELLO:
        takt_masker_free(masker);
        return takt_masker_init(
            masker, (takt_globs){(const char **)event->hello->mask, event->hello->n_mask});
    case TAKT__LIVE__EVENT__WHAT_STEP:
        mask_step(masker, event->step, arena);
        break;
    case TAKT__LIVE__EVENT__WHAT_NOTE:
        takt_masker_apply_to_note(masker, event->note, arena);
        break;
    case TAKT__LIVE__EVENT__WHAT_REPLY:
        mask_reply(masker, event->reply, arena);
        break;
    default:
        break;
    }
    return TAKT_OK;
}
