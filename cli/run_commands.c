/* record, profile and replay: the commands that run CMD. */
#include "analysis/trace_folder.h"
#include "base/option_file.h"
#include "base/option_table.h"
#include "cli/closing.h"
#include "cli/command.h"

#define BIT(option) (1U << TAKT_OPTION_##option)

enum {
    PROFILE_OPTIONS = BIT(OUT) | BIT(PROFILE) | BIT(INTERVAL) | BIT(EXACT) | BIT(SCOPE) |
                      BIT(INCLUDE) | BIT(EXCLUDE) | BIT(SAMPLER) | BIT(NATURAL) | BIT(CONFIG),
    REPLAY_OPTIONS = PROFILE_OPTIONS | BIT(UNTIL) | BIT(STALL),
    RECORD_OPTIONS = REPLAY_OPTIONS | BIT(SEED) | BIT(STRATEGY) | BIT(TICK),
};

static uint32_t profiling_bits(void) {
    uint32_t bits = 0;
    for (takt_option option = 0; option < TAKT_OPTION_COUNT; option++)
        bits |= (uint32_t)TAKT_OPTION_TABLE[option].implies_profile << option;
    return bits;
}

/* One config file may serve every command, so each takes from it only what applies. */
static takt_error settle(takt_arguments *arguments) {
    takt_options *options = &arguments->options;
    bool refuses_profile = takt_flag_value(arguments, "no-profile") != NULL;
    uint32_t contradictions = refuses_profile ? options->given & profiling_bits() : 0;
    if (contradictions)
        return takt_error_new("--no-profile contradicts --%s",
                              TAKT_OPTION_TABLE[__builtin_ctz(contradictions)].name);

    uint32_t allowed = arguments->command->agent_options | options->given;
    takt_error error = options->config ? takt_option_file_read(options) : TAKT_OK;
    options->config = NULL;
    options->given &= refuses_profile ? allowed & ~profiling_bits() : allowed;
    options->profile = false;
    if (!takt_options_given(options, TAKT_OPTION_REPLAY))
        options->replay = NULL;

    /* A parallel recording profiles only when asked, so as not to disturb the race. */
    if (arguments->command == &TAKT_RECORD && !takt_options_given(options, TAKT_OPTION_SEED))
        options->given |= BIT(RECORD);
    else if (!refuses_profile)
        options->given |= BIT(PROFILE);
    return error ? error : takt_options_settle(options);
}

static takt_error run_program(takt_arguments *arguments, int *status) {
    takt_buffer agent = {0};
    takt_launch_result result = {0};
    takt_error error = settle(arguments);
    if (!error)
        error = takt_find_agent(&agent);
    if (!error)
        error =
            takt_launch(takt_buffer_text(&agent), &arguments->options, arguments->program, &result);
    if (!error) {
        takt_say_closing(&arguments->options, arguments->program, &result);
        *status = takt_launch_status(&result);
    }
    takt_launch_result_free(&result);
    takt_buffer_free(&agent);
    return error;
}

static takt_error run_replay(takt_arguments *arguments, int *status) {
    const char *trace = NULL;
    takt_error error = takt_one_trace_at(arguments->files[0], &arguments->options.arena, &trace);
    if (!error)
        error = takt_options_set(&arguments->options, "replay", trace);
    return error ? error : run_program(arguments, status);
}

static const takt_flag SERIAL_FLAGS[] = {
    {"no-profile", NULL, "do not count bytecodes, which is faster"},
    {0},
};

const takt_command TAKT_RECORD = {
    .name = "record",
    .usage = "--seed N [-o OUT] [OPTION]... -- CMD",
    .summary = "Run a program one turn at a time, in an order that follows from a seed.",
    .details =
        "Writes the order and the profile to OUT (default run.takt). CMD is any command that\n"
        "starts JVMs. takt exits with CMD's status, or 121 if the run hangs.",
    .examples = "  takt record --seed 7 -- java -cp app.jar com.example.Main\n"
                "  takt record --seed 7 --until idle -o server.takt -- java -jar server.jar\n",
    .agent_options = RECORD_OPTIONS,
    .flags = SERIAL_FLAGS,
    .run = run_program,
};

const takt_command TAKT_PROFILE = {
    .name = "profile",
    .usage = "[-o OUT] [OPTION]... -- CMD",
    .summary = "Count the bytecodes of any JVM program, with or without actors.",
    .details =
        "Threads run as usual. Writes the profile to OUT (default run.takt), and exits with\n"
        "CMD's status.",
    .examples = "  takt profile -- java -jar app.jar\n"
                "  takt profile --exact --scope app -o app.takt -- java -cp classes Main\n",
    .agent_options = PROFILE_OPTIONS,
    .flags = (const takt_flag[]){{0}},
    .run = run_program,
};

const takt_command TAKT_REPLAY = {
    .name = "replay",
    .usage = "FILE [-o OUT] [OPTION]... -- CMD",
    .summary = "Run a program again in a trace's order, and check each turn.",
    .details =
        "Profiles with the trace's settings unless given others, and writes a trace only if\n"
        "given OUT. takt exits with CMD's status, 120 if the replay diverges, or 121 if it hangs.",
    .examples =
        "  takt replay run.takt -- java -cp app.jar com.example.Main\n"
        "  takt replay run.takt --exact -o exact.takt -- java -cp app.jar com.example.Main\n",
    .file_count = 1,
    .agent_options = REPLAY_OPTIONS,
    .flags = SERIAL_FLAGS,
    .run = run_replay,
};
