#include <gmock/gmock.h>

#include "tests/ipc/made_trace.h"
#include "tests/support/files.h"

extern "C" {
#include "ipc/excerpt.h"
}

namespace takt::test {
namespace {

constexpr uint64_t step_ns = 1000;

/* Step N begins at N microseconds, takes half of one, and is by an actor that it stops. */
class Window : public testing::Test {
  protected:
    void open(const std::string &limits) {
        takt_options options;
        ASSERT_EQ(sentence(takt_options_parse(&options, limits.c_str())), "");
        options.out = nullptr;
        ASSERT_EQ(sentence(takt_trace_writer_open(&options, &excerpt.source)), "");
        excerpt.window = takt_window_new(options.window, false);
        takt_options_free(&options);
    }

    void run_to(uint64_t last) {
        while (steps < last) {
            std::string name = "/user/" + std::to_string(++steps);
            takt_owner_description owner{steps, TAKT_OWNER_ACTOR, 0, name.c_str(), "s", "C"};
            takt_window_add_owner(excerpt.window, &owner);
            takt_step step{};
            step.owner = steps;
            step.time_ns = steps * step_ns;
            step.duration_ns = step_ns / 2;
            step.stops = true;
            takt_window_add_steps(excerpt.window, &step, 1);
        }
    }

    uint64_t now_ns() const {
        return steps * step_ns + step_ns * 3 / 4;
    }

    void begin_excerpt() {
        takt_trace_file *file = nullptr;
        ASSERT_EQ(sentence(takt_trace_file_new(path.c_str(), nullptr, &file)), "");
        ASSERT_EQ(sentence(takt_excerpt_begin(&excerpt, file, now_ns())), "");
    }

    /* The first and the last step, with none missing between them. */
    std::pair<uint64_t, uint64_t> finish_excerpt() {
        takt_run_end end{TAKT_END_DUMP, TAKT_CONTROL_PARTIAL, TAKT_STATUS_UNKNOWN};
        EXPECT_EQ(sentence(takt_trace_writer_finish(excerpt.writer, &end)), "");
        Reader reader = open_trace(path);
        takt_step_cursor *cursor = nullptr;
        EXPECT_EQ(sentence(takt_step_cursor_new(reader.get(), &cursor)), "");
        uint64_t first = 0, last = 0;
        for (const takt_step *step;
             sentence(takt_step_cursor_next(cursor, &step)).empty() && step;) {
            first = first ? first : step->owner;
            EXPECT_TRUE(!last || step->owner == last + 1) << last;
            last = step->owner;
        }
        takt_step_cursor_free(cursor);
        return {first, last};
    }

    void TearDown() override {
        takt_trace_writer_free(excerpt.writer);
        takt_trace_writer_free(excerpt.source);
        takt_window_free(excerpt.window);
    }

    TempFolder folder;
    const std::string path = folder / "window.takt";
    takt_excerpt excerpt{};
    uint64_t steps = 0;
};

TEST_F(Window, OfADurationHoldsExactlyThat) {
    open("window=1ms,window=100kB");
    run_to(5000);
    begin_excerpt();
    EXPECT_THAT(finish_excerpt(), testing::Pair(4001, 5000));
}

TEST_F(Window, OfASizeHoldsTheNewestStepsThatFit) {
    open("window=50kB");
    run_to(30000);
    begin_excerpt();
    EXPECT_THAT(finish_excerpt(),
                testing::Pair(testing::AllOf(testing::Gt(1000U), testing::Lt(29000U)), 30000));
    EXPECT_LT(read_file(path).size(), 55000U);
}

TEST_F(Window, AnExcerptGrowsUntilItWouldHoldTwiceAsMuch) {
    open("window=1ms,window=100kB");
    run_to(2000);
    begin_excerpt();
    uint64_t held = steps;
    for (run_to(steps + 200); takt_excerpt_extend(&excerpt, now_ns()); run_to(steps + 200))
        held = steps;
    EXPECT_GT(held, 2000U);
    EXPECT_LT(held, 5000U);
    EXPECT_THAT(finish_excerpt(), testing::Pair(1001, held));
}

TEST_F(Window, AStepThatWasUnderWayStandsInForItsLaterSelf) {
    open("window=1s");
    run_to(100);
    takt_step open_step{};
    open_step.owner = 50;
    open_step.time_ns = 50 * step_ns;
    excerpt.end_ns = open_step.time_ns + 1;
    excerpt.unfinished = &open_step;
    excerpt.unfinished_count = 1;
    begin_excerpt();
    EXPECT_THAT(finish_excerpt(), testing::Pair(1, 50));
}

} // namespace
} // namespace takt::test
