/* Randomness, identity hashes and clocks follow the seed. */
#include <set>

#include "tests/system/lab.h"

namespace takt::test {
namespace {

/* The program prints each kind of input four times: from `main` and from three actors. */
constexpr size_t readers = 4;

void add_values(const TracedRun &run, const std::string &kind, std::set<std::string> &values) {
    for (const std::string &line : lines_of(run.out))
        if (line.rfind(kind + ": ", 0) == 0)
            values.insert(line);
}

size_t distinct_values(const TracedRun &one, const TracedRun &other, const std::string &kind) {
    std::set<std::string> values;
    add_values(one, kind, values);
    add_values(other, kind, values);
    return values.size();
}

using Inputs = Lab;

TEST_F(Inputs, NoTwoActorsOrSeedsShareRandomValues) {
    TracedRun one = record({"actors.Inputs"}, 1, {"--no-profile"});
    TracedRun other = record({"actors.Inputs"}, 2, {"--no-profile"});
    ASSERT_TRUE(fully_controlled(one));
    ASSERT_TRUE(fully_controlled(other));
    for (const char *kind :
         {"scala random", "java random", "math random", "thread-local random", "uuid"})
        EXPECT_EQ(distinct_values(one, other, kind), 2 * readers) << kind;
    EXPECT_EQ(distinct_values(one, other, "processors"), 1);
}

TEST_F(Inputs, NaturalLeavesUuidsToTheJvm) {
    TracedRun one = record({"actors.Inputs"}, 1, {"--natural"});
    TracedRun other = record({"actors.Inputs"}, 1, {"--natural"});
    ASSERT_EQ(one.status, 0) << one;
    ASSERT_EQ(other.status, 0) << other;
    EXPECT_EQ(distinct_values(one, other, "uuid"), 2 * readers);
    EXPECT_NE(one.info()["control"].text(), "full");
}

TEST_F(Inputs, EachRecordingHasHashesOfItsOwnAndItsReplayTheSame) {
    Subject subject{"threads.Hashes"};
    TracedRun one = record(subject, in_parallel), other = record(subject, in_parallel);
    ASSERT_TRUE(fully_controlled(one));
    ASSERT_EQ(lines_of(one.out).size(), 5U);
    for (size_t i = 0; i < 5; i++)
        EXPECT_NE(lines_of(one.out)[i], lines_of(other.out).at(i)) << "line " << i;
    TracedRun replayed = replay(one, subject, {"--no-profile"});
    EXPECT_TRUE(fully_controlled(replayed));
    EXPECT_EQ(replayed.out, one.out);
}

/* In real time the program would outlast the deadline of its process twenty times over. */
TEST_F(Inputs, AnHourOfTimersPassesOnVirtualTime) {
    TracedRun hour = record({"actors.HourOfTimers"}, 1);
    ASSERT_TRUE(fully_controlled(hour));
    EXPECT_TRUE(mentions(hour.out, {"3600 ticks in 60 minutes, 60 by the wall clock"}));
}

} // namespace
} // namespace takt::test
