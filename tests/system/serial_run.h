/* Seeded runs and replays through the takt command, and what their traces hold.
 *
 * Memory: a SerialRun's trace lasts as long as the Lab that made it. */
#ifndef TAKT_TESTS_SYSTEM_SERIAL_RUN_H
#define TAKT_TESTS_SYSTEM_SERIAL_RUN_H

#include <gtest/gtest.h>

#include "tests/support/files.h"
#include "tests/support/json.h"
#include "tests/support/setup.h"
#include "tests/system/subject.h"

namespace takt::test {

constexpr int status_diverged = 120;
constexpr int status_hung = 121;
constexpr int status_misused = 125;

/* Each accessor asks the takt command, and throws if that fails. */
struct SerialRun : Result {
    std::string trace;

    Json info() const;
    Json report() const;
    std::string collapsed() const;
    /* One `owner <- message class from sender` for each turn. */
    Args turn_order() const;
    /* The row of the report's `actors` with this path. */
    Json actor(const std::string &path) const;
};

class Lab : public testing::Test {
  protected:
    SerialRun record(const Subject &subject, int seed, const Args &flags = {});
    SerialRun replay(const SerialRun &original, const Subject &subject);

    /* For a test that talks to the program while it runs. */
    Args record_command(const Subject &subject, int seed, const Args &flags = {});
    /* Joins a result to the trace that the newest command was to write. */
    SerialRun finished(const Result &result) const;

    std::string new_trace();
    TempFolder folder;

  private:
    std::string newest_trace_;
    int traces_ = 0;
};

class SubjectLab : public Lab, public testing::WithParamInterface<Subject> {};

std::string subject_name(const testing::TestParamInfo<Subject> &info);

/* The run ended with `status` and left a whole trace whose `control` is `full`. */
testing::AssertionResult fully_controlled(const SerialRun &run, int status = 0);

/* All that takt promises to repeat. */
struct Observation {
    explicit Observation(const SerialRun &run);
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
