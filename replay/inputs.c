/* The inputs of the running turn: a recorded schedule serves or checks them, and the step keeps
 * them. */
#include "replay/state.h"

bool takt_turn_expect_input(takt_scheduler *scheduler, takt_input *input) {
    if (!scheduler->expected || scheduler->stop != TAKT_STOP_NONE)
        return !takt_scheduler_follows(scheduler);
    bool is_output = input->kind == TAKT_INPUT_PRINTED;
    uint32_t index = scheduler->step.input_count;
    const takt_input *stored =
        index < scheduler->expected->input_count ? &scheduler->expected->inputs[index] : NULL;
    if (stored && !takt_input_fits(stored->kind, input->kind)) {
        takt_turn_refuse_input(scheduler, stored->kind, input->kind);
        return false;
    }
    if (!stored || (is_output && stored->value != input->value)) {
        takt_follow_diverge(scheduler, is_output ? TAKT_DIVERGED_OUTPUT : TAKT_DIVERGED_INPUT);
        return false;
    }
    *input = (takt_input){input->kind, stored->size, stored->value, stored->bytes};
    return true;
}

void takt_turn_keep_input(takt_scheduler *scheduler, takt_input input) {
    bool is_copied = takt_input_copy_bytes(&input, &scheduler->input_bytes);
    takt_buffer_append(&scheduler->inputs, &input, sizeof input);
    if (!is_copied || scheduler->inputs.failed)
        takt_scheduler_halt(scheduler, TAKT_STOP_NO_MEMORY);
    else
        scheduler->step.input_count++;
    scheduler->accesses = 0;
}
