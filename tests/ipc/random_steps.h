/* Seeded steps that use every field, and a text of each by which to compare them. */
#ifndef TAKT_TESTS_IPC_RANDOM_STEPS_H
#define TAKT_TESTS_IPC_RANDOM_STEPS_H

#include <random>
#include <vector>

#include "tests/ipc/made_trace.h"

namespace takt::test {

using StepTexts = std::vector<std::string>;

class RandomSteps {
  public:
    /* Steps use the names from 0 to `name_count`. */
    RandomSteps(unsigned seed, takt_name name_count) : random_(seed), name_count_(name_count) {}

    /* What it points to is valid until the next call. */
    takt_step next();

  private:
    uint64_t number();
    takt_name name();
    void add_inputs(takt_step &step);
    void add_fault(takt_step &step);

    std::mt19937_64 random_;
    takt_name name_count_;
    std::vector<takt_effect> effects_;
    std::vector<takt_input> inputs_;
    std::vector<std::vector<uint8_t>> bytes_;
    std::vector<takt_detail> details_;
    takt_fault fault_{};
};

enum class Bytes {
    skipped,
    loaded
};

std::string describe(const takt_step &step, Bytes bytes = Bytes::loaded);
/* Only what a merge keeps as it is: the inputs that have bytes, and the fault. */
std::string describe_outside(const takt_step &step, Bytes bytes = Bytes::loaded);

/* Each step as the reader gives it. */
StepTexts read_steps(const Reader &reader, Bytes bytes = Bytes::loaded,
                     std::string (*text_of)(const takt_step &, Bytes) = describe);

} // namespace takt::test
#endif
