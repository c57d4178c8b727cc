#include "tests/transform/rewrite_property.h"

#include <stdio.h>

#include "tests/transform/broad_plan.h"
#include "transform/statics.h"

static bool can_be_read(takt_bytes bytes, const takt_hook_set *hooks) {
    takt_plan plan = broad_plan(TAKT_COUNTING_NONE, hooks);
    takt_rewrite_report report;
    takt_error error = takt_rewrite(bytes, &plan, &report);
    takt_rewrite_report_free(&report);
    if (!error)
        return true;
    fprintf(stderr, "%s\n", takt_error_text(error));
    takt_error_free(error);
    return false;
}

static rewrite_verdict try_mode(takt_bytes bytes, takt_counting mode, const takt_hook_set *hooks) {
    takt_plan plan = broad_plan(mode, hooks);
    takt_rewrite_report report;
    takt_error error = takt_rewrite(bytes, &plan, &report);
    rewrite_verdict verdict = error ? REWRITE_REFUSED : REWRITE_ACCEPTED;
    if (report.bytes.size &&
        !can_be_read((takt_bytes){report.bytes.data, report.bytes.size}, hooks))
        verdict = REWRITE_BROKE_THE_CLASS;
    takt_error_free(error);
    takt_rewrite_report_free(&report);
    return verdict;
}

rewrite_verdict rewrite_twice(takt_bytes bytes, const takt_hook_set *hooks) {
    /* It reads the same untrusted bytes, and may give either answer. */
    takt_class_is_stateless(bytes);
    rewrite_verdict sampled = try_mode(bytes, TAKT_COUNTING_SAMPLED, hooks);
    rewrite_verdict exact = try_mode(bytes, TAKT_COUNTING_EXACT, hooks);
    return sampled > exact ? sampled : exact;
}
