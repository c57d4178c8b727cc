/* A made trace whose turns cause one another. */
#ifndef TAKT_TESTS_ANALYSIS_STORY_H
#define TAKT_TESTS_ANALYSIS_STORY_H

#include <map>
#include <vector>

#include "tests/ipc/made_trace.h"

namespace takt::test {

/* Something that has been sent or started. */
struct Letter {
    takt_id sender = 0;
    uint64_t ordinal = 0;
    takt_effect effect{};
    takt_step_kind kind = TAKT_STEP_MESSAGE;
};

class Story : public MadeTrace {
  public:
    using MadeTrace::MadeTrace;

    takt_effect to(takt_id receiver, const std::string &message = "Job") {
        return {TAKT_EFFECT_SEND, name(message), receiver};
    }

    /* A turn that nobody caused. */
    Letter start(takt_id actor) {
        return {0, 0, to(actor, "Start")};
    }

    static Letter rest_of(takt_id actor) {
        return {0, 0, {TAKT_EFFECT_SEND, 0, actor}, TAKT_STEP_RESUME};
    }

    /* Takes the other members from `next`, of which only the time lasts. */
    std::vector<Letter> turn(const Letter &cause, uint64_t cost,
                             const std::vector<takt_effect> &effects = {}) {
        takt_step step = next;
        next = {};
        next.time_ns = step.time_ns;
        step.kind = cause.effect.kind == TAKT_EFFECT_TIMER ? TAKT_STEP_TIMER : cause.kind;
        step.name = cause.effect.name;
        step.owner = cause.effect.target;
        step.sender = cause.sender;
        step.ordinal = cause.ordinal;
        step.cost = cost;
        step.effects = effects.data();
        step.effect_count = static_cast<uint32_t>(effects.size());
        takt_trace_writer_step(writer(), &step);
        takt_trace_writer_count_run(writer(), 1, cost, 0);
        std::vector<Letter> sent;
        sent.reserve(effects.size());
        for (const takt_effect &effect : effects)
            sent.push_back({step.owner, ++ordinals_[step.owner], effect});
        return sent;
    }

    takt_step next{};

  private:
    std::map<takt_id, uint64_t> ordinals_;
};

} // namespace takt::test
#endif
