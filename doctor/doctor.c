#include "doctor/doctor.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "doctor/probe.h"
#include "ipc/trace_file.h"
#include "ipc/trace_reader.h"
#include "launch/launch.h"

enum {
    LONGEST_EXCERPT = 300
};

typedef struct examination {
    takt_check_listener *listener;
    void *context;
    takt_buffer agent;
    takt_probe probe;
    bool has_actors;
    takt_buffer remark; /* the first thing that the agent said in a run that went well */
} examination;

static TAKT_PRINTF(4, 5) void tell(examination *exam, takt_health health, const char *subject,
                                   const char *format, ...) {
    takt_buffer detail = {0};
    va_list arguments;
    va_start(arguments, format);
    takt_buffer_vprintf(&detail, format, arguments);
    va_end(arguments);
    exam->listener(exam->context, (takt_check){health, subject, takt_buffer_text(&detail)});
    takt_buffer_free(&detail);
}

/* What follows `start` in the first line of `text` that begins with it; NULL if none does. */
static const char *line_after(const char *text, const char *start) {
    for (; *text; text += strcspn(text, "\n"), text += *text != 0)
        if (strncmp(text, start, strlen(start)) == 0)
            return text + strlen(start);
    return NULL;
}

/* For "%.*s". */
#define LINE(text) line_length(text), (text)

static int line_length(const char *text) {
    size_t length = strcspn(text, "\n");
    return length < LONGEST_EXCERPT ? (int)length : LONGEST_EXCERPT;
}

static const char *fact(takt_probe *probe, const char *name) {
    const char *value = line_after(takt_buffer_text(&probe->output), name);
    return value ? value : "";
}

static void tell_failure(examination *exam, const char *subject, const char *what) {
    takt_probe *probe = &exam->probe;
    const char *errors = takt_buffer_text(&probe->errors);
    const char *greeting = line_after(errors, "Picked up ");
    if (greeting)
        errors = greeting + strcspn(greeting, "\n");
    errors += strspn(errors, "\n");
    const char *cause = line_after(errors, "takt: ");
    if (!cause)
        cause = line_after(errors, "Caused by: ");
    /* A JVM that cannot start says why on standard output, below a heading. */
    const char *heading = line_after(takt_buffer_text(&probe->output), "Error occurred during");
    if (!cause && heading)
        cause = heading + strcspn(heading, "\n") + (strchr(heading, '\n') != NULL);
    if (!cause)
        cause = *errors ? errors : "it said nothing";
    tell(exam, TAKT_HEALTH_FAULT, subject, "%s (status %d): %.*s", what, probe->status,
         LINE(cause));
}

static bool check_agent(examination *exam) {
    takt_error error = takt_find_agent(&exam->agent);
    takt_options options;
    takt_options_init(&options);
    takt_buffer setting = {0};
    if (!error)
        error = takt_jvm_setting(takt_buffer_text(&exam->agent), &options, "", &setting);
    bool is_usable = !error;
    tell(exam, error ? TAKT_HEALTH_FAULT : TAKT_HEALTH_OK, "agent", "%s",
         error ? takt_error_text(error) : takt_buffer_text(&exam->agent));
    takt_error_free(error);
    takt_buffer_free(&setting);
    takt_options_free(&options);
    return is_usable;
}

static void check_surroundings(examination *exam) {
    void *unwinder = dlopen("libunwind.so.8", RTLD_LAZY | RTLD_LOCAL);
    if (unwinder)
        dlclose(unwinder);
    else
        tell(exam, TAKT_HEALTH_WARNING, "system",
             "libunwind.so.8 is not installed, so profiles show no C frames of your JNI code");
    if (access(".", W_OK) != 0)
        tell(exam, TAKT_HEALTH_WARNING, "system",
             "this folder cannot be written, so a trace needs -o");
    const takt_buffer *left_out = &exam->probe.command->left_out;
    for (size_t i = 0; i < left_out->size / sizeof(char *); i++)
        tell(exam, TAKT_HEALTH_WARNING, "command", "%s is left out of these checks",
             ((const char *const *)left_out->data)[i]);
}

static void check_jdk(examination *exam) {
    takt_probe *probe = &exam->probe;
    const char *jvm = fact(probe, "jvm=");
    tell(exam, TAKT_HEALTH_OK, "jdk", "%.*s %.*s in %.*s", LINE(jvm), LINE(fact(probe, "version=")),
         LINE(fact(probe, "home=")));
    if (strncmp(jvm, "OpenJDK", strlen("OpenJDK")) != 0 &&
        strncmp(jvm, "Java HotSpot", strlen("Java HotSpot")) != 0)
        tell(exam, TAKT_HEALTH_WARNING, "jdk", "takt is made for HotSpot, and is untested on this");
}

static void check_class_path(examination *exam) {
    static const struct {
        const char *fact;
        takt_health health;
        const char *consequence;
    } FACTS[] = {
        {"library=", TAKT_HEALTH_OK, ""},
        {"missing=", TAKT_HEALTH_WARNING, " cannot be read"},
        {"nested=", TAKT_HEALTH_WARNING,
         " holds jars, which takt hooks as they load, but these checks do not look into"},
        {"repeated=", TAKT_HEALTH_WARNING, " is there more than once, and the first copy wins"},
        {"sockets=", TAKT_HEALTH_WARNING,
         " uses sockets, which takt does not record: a run that opens one has partial control"},
    };
    const char *facts = takt_buffer_text(&exam->probe.output);
    for (size_t i = 0; i < TAKT_COUNT(FACTS); i++)
        for (const char *at = facts; (at = line_after(at, FACTS[i].fact)); at += strcspn(at, "\n"))
            tell(exam, FACTS[i].health, "class path", "%.*s%s", LINE(at), FACTS[i].consequence);
    exam->has_actors = line_after(facts, "library=") != NULL;
    if (!exam->has_actors)
        tell(exam, exam->probe.command->class_path.size ? TAKT_HEALTH_WARNING : TAKT_HEALTH_OK,
             "class path", "%s, so only threads and tasks are tried",
             exam->probe.command->class_path.size ? "it has neither Akka nor Pekko"
                                                  : "none is given");
}

/* One run under the agent. The trace, if it makes one, replaces the last run's. */
typedef struct attempt {
    const char *job;
    const char *option, *value;
    const char *jvm_flags;
} attempt;

static takt_error run_attempt(examination *exam, attempt plan) {
    const char *trace = takt_probe_path(&exam->probe, "run.takt");
    bool replays = strcmp(plan.option, "replay") == 0;
    takt_options options;
    takt_options_init(&options);
    takt_buffer out = {0}, setting = {0};
    takt_trace_file_escape(trace, &out);
    takt_error error = takt_options_set(&options, plan.option, replays ? trace : plan.value);
    if (!error && !replays) {
        unlink(trace);
        error = takt_options_set(&options, "out", takt_buffer_text(&out));
    }
    if (!error)
        error = takt_jvm_setting(takt_buffer_text(&exam->agent), &options,
                                 plan.jvm_flags ? plan.jvm_flags : "", &setting);
    if (!error)
        error = takt_probe_run(&exam->probe, plan.job, (char *)setting.data);
    const char *remark = line_after(takt_buffer_text(&exam->probe.errors), "takt: ");
    const char *crash =
        line_after(takt_buffer_text(&exam->probe.errors), "takt: " TAKT_AGENT_CRASHED);
    if (!error && crash) {
        error = takt_error_new(TAKT_AGENT_CRASHED "%.*s", (int)strcspn(crash, "\n"), crash);
        tell(exam, TAKT_HEALTH_FAULT, "agent", "%s", takt_error_text(error));
    }
    if (!error && exam->probe.status == 0 && remark && !exam->remark.size)
        takt_buffer_printf(&exam->remark, "%.*s", LINE(remark));
    takt_buffer_free(&out);
    takt_buffer_free(&setting);
    takt_options_free(&options);
    return error;
}

/* Returns whether the last trace is whole and names nothing that takt could not control. */
static bool check_trace(examination *exam, const char *subject, uint64_t *bytecodes) {
    takt_trace_reader *reader = NULL;
    takt_error error = takt_trace_reader_open(takt_probe_path(&exam->probe, "run.takt"), &reader);
    if (error) {
        tell(exam, TAKT_HEALTH_FAULT, subject, "%s", takt_error_text(error));
        takt_error_free(error);
        return false;
    }
    const takt_trace_summary *summary = takt_trace_reader_summary(reader);
    const char *cause = summary->complete ? NULL : summary->damage;
    for (size_t i = 0; !cause && i < summary->note_count; i++)
        if (summary->notes[i].lowers_control)
            cause = summary->notes[i].detail;
    if (cause)
        tell(exam, TAKT_HEALTH_FAULT, subject, "runs will not repeat: %.*s", LINE(cause));
    *bytecodes = summary->bytecodes;
    takt_trace_reader_free(reader);
    return !cause;
}

static takt_error check_counting(examination *exam) {
    static const char *const JIT_FLAGS[] = {"-Xint", "-Xbatch"};
    uint64_t counts[TAKT_COUNT(JIT_FLAGS)];
    for (size_t i = 0; i < TAKT_COUNT(JIT_FLAGS); i++) {
        takt_error error = run_attempt(exam, (attempt){"count", "exact", NULL, JIT_FLAGS[i]});
        if (!error && exam->probe.status != 0)
            tell_failure(exam, "profile", "a profiled run fails");
        if (error || exam->probe.status != 0 || !check_trace(exam, "profile", &counts[i]))
            return error;
    }
    if (counts[0] == counts[1] && counts[0] > 0)
        tell(exam, TAKT_HEALTH_OK, "profile", "counts are the same with and without the JIT");
    else
        tell(exam, TAKT_HEALTH_FAULT, "profile",
             "counts will not repeat: %llu bytecodes without the JIT, and %llu with it",
             (unsigned long long)counts[0], (unsigned long long)counts[1]);
    return TAKT_OK;
}

static takt_error check_schedule(examination *exam, const char *subject, attempt plan,
                                 const char *manner) {
    uint64_t bytecodes;
    takt_error error = run_attempt(exam, plan);
    if (!error && exam->probe.status != 0)
        tell_failure(exam, subject, "recording fails");
    if (error || exam->probe.status != 0 || !check_trace(exam, subject, &bytecodes))
        return error;
    error = run_attempt(exam, (attempt){plan.job, "replay", NULL, NULL});
    if (!error && exam->probe.status != 0)
        tell_failure(exam, subject, "the replay fails");
    else if (!error)
        tell(exam, TAKT_HEALTH_OK, subject, "%s run %s, and replay with full control",
             exam->has_actors ? "actors and tasks" : "tasks", manner);
    return error;
}

static takt_error check_runs(examination *exam) {
    takt_error error = check_counting(exam);
    if (!error)
        error = check_schedule(exam, "seed", (attempt){"schedule", "seed", "1", NULL},
                               "in a seed's order");
    if (!error)
        error = check_schedule(exam, "record", (attempt){"schedule", "record", NULL, NULL},
                               "in parallel");
    if (!error && exam->remark.size)
        tell(exam, TAKT_HEALTH_WARNING, "agent", "%s", takt_buffer_text(&exam->remark));
    return error;
}

takt_error takt_doctor_examine(const takt_java_command *command, takt_check_listener *listener,
                               void *context) {
    examination exam = {.listener = listener, .context = context};
    takt_error error = takt_probe_init(&exam.probe, command);
    bool has_agent = !error && check_agent(&exam);
    /* Another agent that it names would act as if the user's program ran. */
    unsetenv("JAVA_TOOL_OPTIONS");
    if (!error) {
        check_surroundings(&exam);
        error = takt_probe_run(&exam.probe, "describe", NULL);
    }
    if (!error && exam.probe.status != 0) {
        takt_buffer what = {0};
        takt_buffer_printf(&what, "%s does not run a program for JDK 8, even without takt",
                           command->java);
        tell_failure(&exam, "jdk", takt_buffer_text(&what));
        takt_buffer_free(&what);
    } else if (!error) {
        check_jdk(&exam);
        check_class_path(&exam);
        error = has_agent ? check_runs(&exam) : TAKT_OK;
    }
    takt_probe_free(&exam.probe);
    takt_buffer_free(&exam.agent);
    takt_buffer_free(&exam.remark);
    return error;
}
