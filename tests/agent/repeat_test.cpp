/* One profile, whatever the JIT and the collector do. */
#include <gmock/gmock.h>

#include "tests/agent/profiled.h"

namespace takt::test {
namespace {

const std::vector<Args> JVMS = {
    {"-Xint", "-XX:+UseSerialGC"},
    {"-XX:TieredStopAtLevel=1", "-XX:+UseParallelGC", "-Xmn8m"},
    {"-XX:+UseG1GC"},
};

const std::vector<int> JDKS = {8, 11, 17, 21, 25};

struct Case {
    std::string workload;
    int jdk;
};

/* Below the full tier, the workloads share the JDKs out. */
std::vector<Case> cases() {
    const Args workloads = {"Regex", "ScalaCollections", "Jackson", "Rhino",      "H2",
                            "Javac", "Containers",       "Streams", "BigNumbers", "Text",
                            "Xml",   "Interpreter"};
    std::vector<Case> chosen;
    for (size_t i = 0; i < by_tier<size_t>(1, workloads.size(), workloads.size()); i++)
        for (size_t j = 0; j < JDKS.size(); j++)
            if (tier() == Tier::full || j == i % JDKS.size())
                chosen.push_back({workloads[i], JDKS[j]});
    return chosen;
}

/* The total tells runs apart that differ by less than a sample would show. */
std::string fingerprint(const Profiled &run) {
    return run.result.out + run.report()["bytecodes"].dump() + "\n" +
           std::to_string(std::hash<std::string>()(run.collapsed()));
}

class Workload : public testing::TestWithParam<Case> {};

TEST_P(Workload, GivesOneProfileInEveryJvm) {
    const auto &[workload, jdk] = GetParam();
    Args main = {"-cp", class_path({program("workloads"), jars("workloads")}), "workloads.Main",
                 workload, by_tier("1", "1", "3")};
    std::set<std::string> profiles;
    for (const Args &flags : JVMS) {
        Profiled run("interval=100k", flags + main, jdk);
        profiles.insert(fingerprint(run));
        /* H2 puts the time of day in a cache that its other values share. */
        if (workload == "H2") {
            EXPECT_THAT(run.causes(), testing::Contains("clock"));
        }
    }
    if (workload != "H2") {
        EXPECT_THAT(profiles, testing::SizeIs(1));
    }
}

INSTANTIATE_TEST_SUITE_P(Repeat, Workload, testing::ValuesIn(cases()), [](const auto &test) {
    return test.param.workload + "OnJdk" + std::to_string(test.param.jdk);
});

TEST(Repeat, SeededActorsCostTheSameWithOtherFlagsAndProperties) {
    Args main = {"-cp", class_path({program("actors-pekko"), jars("pekko-1.1")}),
                 "actors.Streaming"};
    Profiled first("seed=3,interval=10k", JVMS[1] + Args{"-XX:ActiveProcessorCount=1"} + main);
    Profiled second("seed=3,interval=10k", JVMS[2] + Args{"-Dunrelated=1"} + main);
    EXPECT_EQ(fingerprint(first), fingerprint(second));
    EXPECT_THAT(first.report()["failures"].items(), testing::IsEmpty());
}

class Jdk : public testing::TestWithParam<int> {
  protected:
    static void expect_one_profile(const std::string &name) {
        /* Waiting for the compiler makes sure that the loops do run compiled. */
        Args compiled = {"-Xbatch", "-XX:-TieredCompilation", "-XX:CompileThreshold=1500"};
        auto profile = [&](const Args &flags) {
            return fingerprint(Profiled("interval=100k", flags + subject(name), GetParam()));
        };
        std::string interpreted = profile(JVMS[0]);
        EXPECT_EQ(profile(JVMS[1]), interpreted);
        EXPECT_EQ(profile(compiled), interpreted);
    }
};

TEST_P(Jdk, IntrinsicsCostTheSameInterpretedAndCompiled) {
    expect_one_profile("Intrinsics");
}

TEST_P(Jdk, CachesAndCleanersCostTheSameInEveryJvm) {
    expect_one_profile("Platform");
}

TEST_P(Jdk, SystemPropertiesCostTheSameWhateverFlagsAddToThem) {
    expect_one_profile("Settings");
}

INSTANTIATE_TEST_SUITE_P(Repeat, Jdk,
                         testing::ValuesIn(by_tier<std::vector<int>>({17}, {25}, JDKS)),
                         [](const auto &test) { return "Jdk" + std::to_string(test.param); });

} // namespace
} // namespace takt::test
