#include "tests/analysis/every_format.h"

#include <jansson.h>
#include <stdlib.h>

#include "analysis/diff/diff.h"
#include "analysis/report/report.h"

static void require_json(takt_output *output) {
    json_t *json = json_loads(takt_buffer_text(&output->text), JSON_DECODE_INT_AS_REAL, NULL);
    if (!json)
        abort();
    json_decref(json);
}

void takt_write_every_format(const takt_profile *profile) {
    takt_output output = {0};
    takt_report_json(profile, &output);
    require_json(&output);
    takt_info_text(profile, &output);
    takt_report_text(profile, (takt_report_style){TAKT_BY_METHOD, 5}, &output);
    takt_report_text(profile, (takt_report_style){TAKT_BY_ACTOR, 5}, &output);
    takt_report_collapsed(profile, &output);
    takt_report_html(profile, (takt_report_style){0}, &output);
    takt_report_pprof(profile, &output);

    /* Against a copy with nothing but its settings, so that every figure fails. */
    takt_profile nothing = {.path = "", .run = profile->run};
    nothing.run.bytecodes = 0;
    takt_diff diff = {0};
    takt_error error = takt_profile_finish(&nothing);
    if (!error)
        error = takt_diff_compute(&diff, &nothing, profile,
                                  (takt_diff_settings){.has_gate = true, .force = true});
    if (!error) {
        output.text.size = 0;
        takt_diff_json(&diff, &output);
        require_json(&output);
        takt_diff_text(&diff, &output);
        takt_diff_markdown(&diff, &output);
        takt_diff_html(&diff, &output);
    }
    takt_error_free(error);
    takt_diff_free(&diff);
    takt_profile_free(&nothing);
    takt_buffer_free(&output.text);
}
