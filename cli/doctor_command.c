/* takt doctor */
#include "analysis/common/output.h"
#include "base/text.h"
#include "cli/command.h"
#include "doctor/doctor.h"

static const char *const HEALTHS[] = {"ok", "warning", "fault"};

typedef struct chart {
    takt_output output;
    bool is_json;
    size_t counts[TAKT_COUNT(HEALTHS)];
    size_t total;
} chart;

static void write_check(void *context, takt_check check) {
    chart *sheet = context;
    takt_buffer *text = &sheet->output.text;
    if (sheet->is_json) {
        takt_json_member(text, sheet->total ? ",\n  {" : "\n  {", "health", HEALTHS[check.health]);
        takt_json_member(text, ", ", "subject", check.subject);
        takt_json_member(text, ", ", "detail", check.detail);
        takt_buffer_append_text(text, "}");
    } else {
        takt_buffer_printf(text, "%-8s %-11s ", HEALTHS[check.health], check.subject);
        takt_text_append_terminal(text, check.detail);
        takt_buffer_append_text(text, "\n");
        /* A failed write is remembered, and reported by the last flush. */
        takt_error_free(takt_output_flush(&sheet->output, ""));
    }
    sheet->counts[check.health]++;
    sheet->total++;
}

static void write_conclusion(chart *sheet) {
    size_t faults = sheet->counts[TAKT_HEALTH_FAULT];
    size_t warnings = sheet->counts[TAKT_HEALTH_WARNING];
    takt_buffer *text = &sheet->output.text;
    if (sheet->is_json)
        takt_buffer_printf(text, "],\n \"works\": %s}\n", takt_json_truth(faults == 0));
    else if (faults)
        takt_buffer_printf(text, "\n%zu check%s failed.\n", faults, takt_plural(faults));
    else if (warnings)
        takt_buffer_printf(text, "\ntakt works here, with %zu warning%s.\n", warnings,
                           takt_plural(warnings));
    else
        takt_buffer_append_text(text, "\ntakt works here.\n");
}

static takt_error run_doctor(takt_arguments *arguments, int *status) {
    static const char *const FORMATS[] = {"text", "json", NULL};
    static char *const PLAIN_JAVA[] = {"java", NULL};
    takt_java_command command = {0};
    unsigned format = 0;
    takt_error error = takt_flag_choice(arguments, "format", FORMATS, &format);
    if (!error)
        error =
            takt_java_command_read(&command, arguments->program ? arguments->program : PLAIN_JAVA);
    for (size_t i = 0; takt_flag_at(arguments, "class-path", i); i++)
        takt_java_command_add_path(&command, takt_flag_at(arguments, "class-path", i));

    chart sheet = {.output.file = stdout, .is_json = format == 1};
    if (sheet.is_json)
        takt_buffer_append_text(&sheet.output.text, "{\"schema\": 1, \"checks\": [");
    if (!error)
        error = takt_doctor_examine(&command, write_check, &sheet);
    write_conclusion(&sheet);
    if (!error)
        error = takt_output_flush(&sheet.output, "to standard output");
    *status = sheet.counts[TAKT_HEALTH_FAULT] > 0;
    takt_buffer_free(&sheet.output.text);
    takt_java_command_free(&command);
    return error;
}

const takt_command TAKT_DOCTOR = {
    .name = "doctor",
    .usage = "[--class-path PATH] [--format text|json] [-- java OPTION...]",
    .summary = "Say what will and will not work on a JDK and a class path.",
    .details =
        "Profiles, records and replays a small program of its own there, and never runs yours.\n"
        "Without a command it takes the java on PATH. Exits with 1 if a check fails.",
    .examples = "  takt doctor --class-path 'lib/*'\n"
                "  takt doctor -- /opt/jdk-21/bin/java -XX:+UseZGC -jar app.jar\n",
    .may_take_program = true,
    .flags =
        (const takt_flag[]){
            {"class-path", "PATH", "jars and folders to check; repeatable, and also -cp"},
            {"format", "text|json", "of the result (default text)"},
            {0},
        },
    .run = run_doctor,
};
