/* What takt adds to a stack or keeps on the heap leaves the program the room that it needs. */
#include <gmock/gmock.h>

#include "tests/agent/profiled.h"

namespace takt::test {
namespace {

void expect_as_deep_as_plain(int jdk, const Args &command, const std::string &options) {
    Costs plain = parse_costs(output_of(Args{java(jdk)} + command));
    ASSERT_GE(plain.size(), 5U);
    Costs depths = parse_costs(Profiled(options, command, jdk).result.out);
    for (const auto &[thread, depth] : plain)
        EXPECT_GT(depths[thread], depth * 3 / 4) << thread << " on JDK " << jdk;
}

/* C1's frames grow the most. */
const Args under_c1 = {"-Xbatch", "-XX:TieredStopAtLevel=1"};

class StackHeadroom : public testing::TestWithParam<const char *> {};
INSTANTIATE_TEST_SUITE_P(Each, StackHeadroom,
                         testing::Values("exact,scope=app", "profile", "record", "seed=1,profile"));

TEST_P(StackHeadroom, EveryThreadRecursesAsDeepAndStillOverflows) {
    expect_as_deep_as_plain(17, under_c1 + subject("Overflows"), GetParam());
}

TEST(Headroom, FollowsXssOnEveryJdkAndCoversVirtualThreads) {
    for (int jdk : {8, 25})
        expect_as_deep_as_plain(jdk,
                                under_c1 + Args{"-Xss2m"} +
                                    subject("Overflows", jdk > 8 ? Args{"virtual"} : Args{}),
                                "profile,scope=app");
}

TEST(Headroom, NoClassIsLookedUpAtTheEndOfTheStack) {
    for (int jdk : {17, 25}) {
        std::string thrown =
            Profiled("profile", Args{"-Xss256k", "-Xlog:exceptions"} + subject("Bottomless"), jdk)
                .result.out;
        EXPECT_TRUE(contains(thrown, "'fall'") && contains(thrown, "landed")) << jdk;
        EXPECT_FALSE(contains(thrown, "'loadClass'")) << jdk;
    }
}

TEST(Headroom, LeavesALimitedAddressSpaceToTheProgramsThreads) {
    TempFolder folder;
    for (std::string limit : {"-v", "-d"}) {
        auto threads_with = [&](const Args &agent) {
            return std::stoi(output_of(
                Args{"bash", "-c", "ulimit " + limit + " 3000000; MALLOC_ARENA_MAX=1 exec \"$@\"",
                     "bash", java(17), "-Xmx32m", "-XX:+UseSerialGC", "-Xlog:disable",
                     "-XX:CompressedClassSpaceSize=32m"} +
                agent + subject("Throng")));
        };
        EXPECT_EQ(threads_with({agent_flag("profile,out=" + folder / "run.takt")}),
                  threads_with({}))
            << limit;
    }
}

TEST(Headroom, AnExactProfileLeavesThreeQuartersOfTheHeap) {
    const Args heap = {"-Xmx32m", "-XX:+UseSerialGC", "-XX:-UseCompressedOops"};
    int most = std::stoi(output_of(Args{java(17)} + heap + subject("Crowded", {"1000000"})));
    std::string wanted = std::to_string(most * 3 / 4);
    EXPECT_EQ(Profiled("exact", heap + subject("Crowded", {wanted})).result.out, wanted + "\n");
}

} // namespace
} // namespace takt::test
