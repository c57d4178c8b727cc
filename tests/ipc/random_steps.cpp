#include "tests/ipc/random_steps.h"

#include <gtest/gtest.h>
#include <sstream>

namespace takt::test {

uint64_t RandomSteps::number() {
    return random_() % 8 ? random_() % 4 : random_();
}

takt_name RandomSteps::name() {
    return takt_name(random_() % (name_count_ + 1));
}

/* Some are of kinds that only a later version knows, and some have bytes that are not stored. */
void RandomSteps::add_inputs(takt_step &step) {
    inputs_.assign(random_() % 4 ? 0 : random_() % 5, {});
    bytes_.assign(inputs_.size(), {});
    for (size_t i = 0; i < inputs_.size(); i++) {
        takt_input &input = inputs_[i];
        input.kind = takt_input_kind(random_() % 16);
        input.value = int64_t(number() + (random_() % 3 << 50));
        if (random_() % 3)
            continue;
        input.size = uint32_t(1 + random_() % (random_() % 50 ? 20 : 5000));
        while (bytes_[i].size() < input.size)
            bytes_[i].push_back(uint8_t(random_()));
        input.bytes = random_() % 4 ? bytes_[i].data() : nullptr;
    }
    step.input_count = uint32_t(inputs_.size());
    step.inputs = inputs_.data();
}

void RandomSteps::add_fault(takt_step &step) {
    static const char *const NODES[] = {"a", "", "né", "d"};
    fault_ = {takt_fault_kind(random_() % 16), random_() % 2 == 0, uint32_t(random_() % 4),
              NODES + random_() % 2};
    step.kind = TAKT_STEP_FAULT;
    step.fault = &fault_;
}

takt_step RandomSteps::next() {
    takt_step step{};
    step.kind = takt_step_kind(random_() % 9);
    step.ending = takt_ending(random_() % 7);
    step.name = name();
    for (bool *flag : {&step.follows, &step.stops, &step.bounces, &step.is_lost})
        *flag = random_() % 4 == 0;
    for (uint64_t *field : {&step.owner, &step.sender, &step.ordinal, &step.time_ns, &step.cost,
                            &step.polls, &step.accesses})
        *field = number();
    step.flushed = uint32_t(number());
    effects_.resize(random_() % 3);
    for (takt_effect &effect : effects_)
        effect = {takt_effect_kind(random_() % 8), name(), number()};
    step.effect_count = uint32_t(effects_.size());
    step.effects = effects_.data();
    details_.resize(random_() % 4 ? 0 : random_() % 3);
    for (takt_detail &detail : details_)
        detail = {TAKT_DETAIL_ACCESS, uint32_t(number()), random_() % 2 ? "" : "é\n"};
    step.detail_count = uint32_t(details_.size());
    step.details = details_.data();
    add_inputs(step);
    if (random_() % 20 == 0)
        add_fault(step);
    return step;
}

std::string describe_outside(const takt_step &step, Bytes bytes) {
    std::ostringstream text;
    for (const takt_input *input = step.inputs; input < step.inputs + step.input_count; input++) {
        if (input->size)
            text << " [" << input->kind << ' ' << input->value << ' ' << input->size << ']';
        if (input->bytes && bytes == Bytes::loaded)
            text << std::string(input->bytes, input->bytes + input->size);
    }
    if (step.fault) {
        text << " fault " << step.fault->kind << ' ' << step.fault->heals;
        for (uint32_t i = 0; i < step.fault->node_count; i++)
            text << ',' << step.fault->nodes[i];
    }
    return text.str();
}

std::string describe(const takt_step &step, Bytes bytes) {
    std::ostringstream text;
    text << step.kind << ' ' << step.ending << ' ' << step.follows << step.stops << step.bounces
         << step.is_lost << ' ' << step.name << ' ' << step.owner << ' ' << step.sender << ' '
         << step.ordinal << ' ' << step.time_ns << ' ' << step.cost << ' ' << step.polls << ' '
         << step.accesses << ' ' << step.flushed;
    for (uint32_t i = 0; i < step.effect_count; i++)
        text << " / " << step.effects[i].kind << ' ' << step.effects[i].name << ' '
             << step.effects[i].target;
    for (uint32_t i = 0; i < step.input_count; i++)
        text << " < " << step.inputs[i].kind << ' ' << step.inputs[i].value;
    for (uint32_t i = 0; i < step.detail_count; i++)
        text << " + " << step.details[i].kind << step.details[i].effect << step.details[i].text;
    return text.str() + describe_outside(step, bytes);
}

StepTexts read_steps(const Reader &reader, Bytes bytes,
                     std::string (*text_of)(const takt_step &, Bytes)) {
    takt_step_cursor *cursor = nullptr;
    const takt_step *step = nullptr;
    StepTexts steps;
    EXPECT_EQ(sentence(takt_step_cursor_new(reader.get(), &cursor)), "");
    if (bytes == Bytes::loaded)
        takt_step_cursor_load_bytes(cursor);
    takt_error error = nullptr;
    while (!(error = takt_step_cursor_next(cursor, &step)) && step)
        steps.push_back(text_of(*step, Bytes::loaded));
    EXPECT_EQ(sentence(error), "");
    takt_step_cursor_free(cursor);
    return steps;
}

} // namespace takt::test
