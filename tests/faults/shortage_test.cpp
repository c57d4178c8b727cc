/* Each allocation and each write fails in turn. The result is an error or is right, and under the
 * sanitizers nothing leaks. */
#include <filesystem>
#include <gmock/gmock.h>

#include "tests/faults/small_run.h"
#include "tests/support/files.h"
#include "tests/transform/rewriting.h"

extern "C" {
#include "analysis/report/report.h"
#include "tests/faults/failing.h"
#include "tests/transform/broad_plan.h"
}

namespace takt::test {
namespace {

TEST(Shortage, TheRewriterFailsOrGivesTheSameClass) {
    HookSet hooks = {broad_hooks_new(), takt_hook_set_free};
    for (const std::string &name : subject_names()) {
        for (takt_counting counting : {TAKT_COUNTING_SAMPLED, TAKT_COUNTING_EXACT}) {
            const std::string original = subject(name);
            takt_plan plan = broad_plan(counting, hooks.get());
            const std::string expected = rewrite(original, plan).bytes;
            long successes = 0;
            for (bool has_failed = true; has_failed; successes++) {
                takt_rewrite_report report;
                fail_after(FAILING_ALLOCATION, successes);
                takt_error error = takt_rewrite(bytes_of(original), &plan, &report);
                has_failed = stop_failing();
                if (error)
                    EXPECT_THAT(sentence(error), testing::HasSubstr("memory")) << name;
                else
                    EXPECT_TRUE(text_of({report.bytes.data, report.bytes.size}) == expected)
                        << name << ", allocation " << successes;
                takt_rewrite_report_free(&report);
            }
            EXPECT_GT(successes, 1) << name;
        }
    }
}

class Writing : public testing::TestWithParam<failing_call> {
  protected:
    std::string write() const {
        takt_trace_writer *writer = nullptr;
        takt_error error = takt_trace_writer_open(&options, &writer);
        write_small_run(writer);
        takt_run_end end{TAKT_END_EXIT, TAKT_CONTROL_FULL, 0};
        if (!error)
            error = takt_trace_writer_finish(writer, &end);
        takt_trace_writer_free(writer);
        return sentence(error);
    }

    /* Empty unless there is a trace that claims to be complete. */
    std::string report() const {
        takt_profile profile;
        takt_output output{};
        if (sentence(takt_profile_load(&profile, path.c_str(), TAKT_PROFILE_WHOLE)).empty() &&
            profile.run.complete)
            takt_report_json(&profile, &output);
        takt_profile_free(&profile);
        return take(output.text);
    }

    void SetUp() override {
        ASSERT_EQ(
            sentence(takt_options_parse(&options, ("seed=1,profile,state,out=" + path).c_str())),
            "");
    }

    void TearDown() override {
        takt_options_free(&options);
    }

    TempFolder folder;
    const std::string path = folder / "run.takt";
    takt_options options{};
};

TEST_P(Writing, TheWriterFailsOrGivesTheSameTraceAndLeavesNoOtherFile) {
    ASSERT_EQ(write(), "");
    const std::string expected = report();
    long successes = 0;
    for (bool has_failed = true; has_failed; successes++) {
        std::filesystem::remove(path);
        fail_after(GetParam(), successes);
        std::string error = write();
        has_failed = stop_failing();
        EXPECT_EQ(report(), error.empty() ? expected : "") << "call " << successes << ": " << error;
        for (const auto &entry : std::filesystem::directory_iterator(folder.path()))
            ASSERT_EQ(entry.path(), path) << "call " << successes;
    }
    EXPECT_GT(successes, 10);
}

INSTANTIATE_TEST_SUITE_P(Shortage, Writing, testing::Values(FAILING_ALLOCATION, FAILING_WRITE));

} // namespace
} // namespace takt::test
