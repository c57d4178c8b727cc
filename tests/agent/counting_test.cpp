/* What is counted, and how well samples stand for it. */
#include <gmock/gmock.h>

#include "tests/agent/profiled.h"

namespace takt::test {
namespace {

using testing::Contains;
using testing::Key;
using testing::Not;
using testing::StartsWith;

/* The interpreter would run `aload_0; getfield` as one step. */
const char *const UNFUSED = "-XX:-RewriteFrequentPairs";

int64_t sum_of(const Costs &costs) {
    int64_t sum = 0;
    for (const auto &entry : costs)
        sum += entry.second;
    return sum;
}

/* The sum over keys of the smaller share. */
double overlap(const Costs &first, const Costs &second) {
    double first_sum = sum_of(first), second_sum = sum_of(second), shared = 0;
    for (const auto &[key, cost] : first)
        if (second.count(key))
            shared += std::min(cost / first_sum, second.at(key) / second_sum);
    return shared;
}

auto has_method(const std::string &prefix) {
    return Contains(Key(StartsWith(prefix)));
}

TEST(Exact, EqualsSingleSteppingMethodByMethod) {
    for (int jdk : tested_jdks()) {
        TempFolder folder;
        std::string stepper = "-agentpath:" + build_path("tests/agent/libstepper.so");
        std::string printed = output_of(Args{java(jdk), UNFUSED, stepper + "=" + folder / "steps"} +
                                        subject("Constructs"));
        Costs stepped = parse_costs(read_file(folder / "steps"));
        ASSERT_THAT(stepped, Contains(Key("subjects.Constructs$Table.<clinit>")));

        Profiled counted("exact,scope=app", subject("Constructs"), jdk);
        EXPECT_EQ(counted.result.out, printed);
        EXPECT_EQ(counted.methods(), stepped) << "JDK " << jdk;
        EXPECT_EQ(counted.report()["bytecodes"].integer(), sum_of(stepped));
    }
}

TEST(Exact, CountsByMethodOnceContextsFillTheirShareOfTheHeap) {
    Profiled cramped("exact,scope=app", Args{"-Xmx8m"} + subject("Contexts"));
    EXPECT_THAT(cramped.causes(), Contains("exact-limit"));
    EXPECT_THAT(cramped.stacks(), has_method("thread:main;[truncated];subjects.Contexts.right"));
    /* A call of either method runs 12 bytecodes, or 5 at the bottom. */
    Costs methods = cramped.methods();
    EXPECT_EQ(methods["subjects.Contexts.left"] + methods["subjects.Contexts.right"],
              12 * ((1 << 18) - 1) + 5 * (1 << 18));
}

TEST(Samples, HaveTheTotalAndTheStacksOfTheExactProfile) {
    Profiled exact("exact", subject("Layers", {"100"}));
    Profiled sampled("interval=2k", subject("Layers", {"100"}));
    int64_t bytecodes = exact.report()["bytecodes"].integer();
    EXPECT_EQ(sampled.report()["bytecodes"].integer(), bytecodes);
    EXPECT_NEAR(sampled.report()["samples"].number(), bytecodes / 2000.0, bytecodes / 2000.0 / 50);
    EXPECT_NEAR(sum_of(sampled.stacks()), bytecodes, bytecodes / 50.0);
    EXPECT_GT(overlap(sampled.stacks(), exact.stacks()), 0.95);
}

TEST(Samples, HaveTheTotalOfTheExactProfileThroughExceptionsAndAnExit) {
    for (int jdk : tested_jdks())
        EXPECT_EQ(Profiled("profile", subject("Throws"), jdk).report()["bytecodes"].integer(),
                  Profiled("exact", subject("Throws"), jdk).report()["bytecodes"].integer())
            << "JDK " << jdk;
}

TEST(Scope, WidensFromTheApplicationToLibrariesToTheJdk) {
    Costs app = Profiled("exact,scope=app", subject("Layers", {"1"})).methods();
    Costs libs = Profiled("exact,scope=libs", subject("Layers", {"1"})).methods();
    Costs all = Profiled("exact", subject("Layers", {"1"})).methods();
    EXPECT_THAT(app, testing::Each(Key(StartsWith("subjects."))));
    EXPECT_THAT(libs, has_method("scala.collection.immutable.List.reverse"));
    EXPECT_THAT(libs, Not(has_method("java.")));
    EXPECT_THAT(all, has_method("java.util.TreeMap.put"));
    for (const auto &[method, cost] : libs)
        EXPECT_EQ(all[method], cost) << method;
    for (const auto &[method, cost] : app)
        EXPECT_EQ(libs[method], cost) << method;
}

TEST(Scope, IncludeAndExcludeNameClassesInBothKindsOfProfile) {
    for (const std::string kind : {"exact", "interval=500"}) {
        Costs stacks = Profiled(kind + ",scope=app,include=java.util.TreeM*,exclude=*$Spared",
                                subject("Layers", {"5"}))
                           .stacks();
        EXPECT_THAT(stacks, has_method("thread:main;subjects.Layers.main;subjects.Layers.jdk;"
                                       "java.util.TreeMap.put"));
        EXPECT_THAT(stacks, Not(Contains(Key(testing::HasSubstr("Spared")))));
        EXPECT_THAT(stacks, has_method("thread:worker_N-bN;subjects.Layers.lambda$main$0;"));
    }
}

TEST(Stacks, KeepTheirInnermostFramesAndMarkTheCut) {
    for (const std::string kind : {"exact", "interval=100k"}) {
        Costs stacks = Profiled(kind + ",scope=app", Args{"-Xss16m"} + subject("Deep")).stacks();
        std::string expected = "thread:main;[truncated]";
        for (int i = 0; i < 1023; i++)
            expected += ";subjects.Deep.descend";
        EXPECT_GT(stacks[expected + ";subjects.Layers.own"], sum_of(stacks) * 9 / 10) << kind;
    }
}

TEST(Stacks, ShowTheCFramesBetweenJavaOnes) {
    const std::string entry = "thread:main;subjects.Callback.main;subjects.Callback.throughC;"
                              "Java_subjects_Callback_throughC;";
    const std::string work = ";subjects.Callback.work;subjects.Layers.own";
    for (const std::string kind : {"exact", "interval=1k"}) {
        Profiled run(kind + ",scope=app",
                     Args{"-Xcheck:jni"} +
                         subject("Callback", {build_path("tests/agent/libcallback.so")}));
        Costs stacks = run.stacks();
        EXPECT_EQ(lines_of(run.result.out).size(), 1U) << run.result;
        EXPECT_THAT(stacks, has_method(entry + "libcallback.so+0x"));
        int64_t direct = stacks["thread:main;subjects.Callback.main" + work];
        EXPECT_GT(direct, 0);
        EXPECT_NEAR(stacks[entry + "by_way_of_a" + work], 4 * direct, direct / 2.0) << kind;
    }
}

TEST(CostModel, ChargesCopiesByTheirLength) {
    const std::string main = "thread:main;subjects.Copies.main;";
    Costs stacks = Profiled("exact", subject("Copies", {"1000000"})).stacks();
    EXPECT_EQ(stacks[main + "java.lang.System.arraycopy"], 1000000);
    EXPECT_EQ(stacks[main + "java.lang.Object.clone"], 1000000);
    Costs sampled = Profiled("interval=10k", subject("Copies", {"1000000"})).stacks();
    EXPECT_NEAR(sampled[main + "java.lang.System.arraycopy"], 1000000, 100000);
}

TEST(Memory, DoesNotGrowWithTheNumberOfSamples) {
    Args small_heap = {"-Xms16m", "-Xmx16m", "-XX:+AlwaysPreTouch", "-XX:TieredStopAtLevel=1"};
    Profiled brief("interval=5k", small_heap + subject("Layers", {"1000"}));
    Profiled tenfold("interval=5k", small_heap + subject("Layers", {"10000"}));
    ASSERT_GT(tenfold.report()["samples"].integer(), 400000);
    EXPECT_LT(tenfold.result.peak_kilobytes, brief.result.peak_kilobytes + 4096);
}

TEST(VirtualThreads, AreCountedWhereverTheyRun) {
    const std::string work = "subjects.VirtualThreads.work";
    for (int jdk : by_tier<std::vector<int>>({25}, {21, 25}, {21, 25})) {
        Args loom = subject("VirtualThreads");
        Profiled exact("exact,scope=app", loom, jdk);
        Costs stacks = exact.stacks();
        int64_t once = stacks["thread:main;subjects.VirtualThreads.main;" + work];
        EXPECT_GT(once, 0);
        EXPECT_EQ(stacks["thread:unnamed;subjects.VirtualThreads.task;" + work], 600 * once);
        EXPECT_THAT(exact.causes(), testing::Not(Contains("virtual-thread")));
        EXPECT_NEAR(Profiled("interval=1k", loom, jdk).methods()[work], 601 * once, 30 * once);
    }
}

} // namespace
} // namespace takt::test
