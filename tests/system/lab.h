/* Recordings and replays through the takt command, and what their traces hold.
 *
 * Memory: a TracedRun's trace lasts as long as the Lab that made it. */
#ifndef TAKT_TESTS_SYSTEM_LAB_H
#define TAKT_TESTS_SYSTEM_LAB_H

#include <gtest/gtest.h>
#include <optional>

#include "tests/support/files.h"
#include "tests/support/json.h"
#include "tests/support/setup.h"
#include "tests/system/subject.h"

namespace takt::test {

constexpr int status_diverged = 120;
constexpr int status_hung = 121;
constexpr int status_misused = 125;

/* So dense that a few bytecodes more or less in any actor move some sample. */
const Args dense_samples = {"--interval", "2k"};

using Seed = std::optional<int>;
constexpr Seed in_parallel = std::nullopt;

/* Each accessor asks the takt command, and throws if that fails. */
struct TracedRun : Result {
    std::string trace;

    Json info() const;
    Json report() const;
    std::string collapsed() const;
    /* One `owner <- message class from sender` for each turn. */
    Args turn_order() const;
    /* The numbers of the turns in which the actor at `path` handled a message whose class
     * begins with `message_class`. */
    std::vector<int64_t> turns_of(const std::string &path,
                                  const std::string &message_class = "") const;
    /* The row of the report's `actors` with this path. */
    Json actor(const std::string &path) const;
};

class Lab : public testing::Test {
  protected:
    TracedRun record(const Subject &subject, Seed seed, const Args &flags = {});
    TracedRun replay(const TracedRun &original, const Subject &subject, const Args &flags = {});

    /* For a test that talks to the program while it runs. */
    Args record_command(const Subject &subject, Seed seed, const Args &flags = {});
    /* Joins a result to the trace that the newest command was to write. */
    TracedRun finished(const Result &result) const;

    std::string new_trace();
    TempFolder folder;

  private:
    std::string newest_trace_;
    int traces_ = 0;
};

class SubjectLab : public Lab, public testing::WithParamInterface<Subject> {};

std::string subject_name(const testing::TestParamInfo<Subject> &info);

/* The run ended with `status` and left a whole trace whose `control` is `full`. */
testing::AssertionResult fully_controlled(const TracedRun &run, int status = 0);

/* All that takt promises to repeat. */
struct Observation {
    explicit Observation(const TracedRun &run);
    /* Names the first line that differs. */
    testing::AssertionResult same_schedule_as(const Observation &expected) const;
    testing::AssertionResult same_as(const Observation &expected) const;

    Args output, turn_order, profile;
    int64_t bytecodes;
};

/* Succeeds if `text` holds every one of `parts`. */
testing::AssertionResult mentions(const std::string &text, const Args &parts);

} // namespace takt::test
#endif
