/* The user's sampler, and the calls that steer the profiler. */
#include <gmock/gmock.h>

#include "tests/agent/profiled.h"

namespace takt::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::Not;

Args with_api(const Args &main) {
    return Args{"-cp", class_path({program("api-users"), program("subjects"), jars("scala")})} +
           main;
}

const Args ENDING = {"subjects.Ending", "return"};

TEST(Sampler, SeesEachSampleChoosesTheIntervalAndIsNotCounted) {
    int64_t bytecodes = Profiled("scope=app", with_api(ENDING)).report()["bytecodes"].integer();
    Profiled run("scope=app,interval=1k,sampler=api.Samplers$Steady",
                 Args{"-Xcheck:jni"} + with_api(ENDING));
    Json report = run.report();
    EXPECT_EQ(report["bytecodes"].integer(), bytecodes);
    EXPECT_NEAR(report["samples"].number(), bytecodes / 5000.0, 2);
    EXPECT_EQ(lines_of(run.result.out).size(), 1U) << run.result;

    Costs seen = parse_costs(run.result.err);
    EXPECT_EQ(seen["samples"], report["samples"].integer());
    EXPECT_NEAR(seen["bytecodes"], bytecodes, 5000);
    EXPECT_EQ(seen["thread:main[subjects.Layers.own, subjects.Ending.main]"], 5000);
}

TEST(Sampler, ThatThrowsIsReportedOnceAndChangesNothing) {
    Profiled plain("scope=app,interval=1k", with_api(ENDING));
    Profiled run("scope=app,interval=1k,sampler=api.Samplers$Throwing", with_api(ENDING));
    EXPECT_THAT(lines_of(run.result.err), ElementsAre(HasSubstr("no thanks")));
    EXPECT_EQ(run.result.out, plain.result.out);
    EXPECT_EQ(run.collapsed(), plain.collapsed());
}

TEST(Sampler, TheJavaExampleNeedsOnlyItselfOnTheClassPath) {
    TempFolder folder;
    write_file(folder / "HotMethods.class", read_file(program("api-users") + "/HotMethods.class"));
    Profiled run("interval=10k,sampler=HotMethods",
                 Args{"-cp", class_path({folder.path(), program("subjects")})} + ENDING);
    EXPECT_THAT(lines_of(run.result.err).at(0), testing::EndsWith(" subjects.Layers.own"));
}

TEST(Sampler, TheCExampleSeesTheStack) {
    Profiled run("scope=app,interval=10k,sampler=" + build_path("tests/agent/libdeepest_stack.so"),
                 subject("Ending", {"return"}));
    EXPECT_EQ(run.result.err, "deepest stack: 2 frames, at subjects.Layers.own, in thread:main\n");
}

TEST(Profiler, RegionsLeaveOutWhatRunsBeforeAndAfter) {
    for (const std::string kind : {"exact", "interval=10k"}) {
        Profiled run(kind, with_api({"api.Steering"}));
        Costs stacks = run.stacks();
        EXPECT_THAT(stacks, Not(Contains(Key(HasSubstr("warmUp"))))) << kind;
        double measured =
            stacks["thread:main;api.Steering.main;api.Steering.measured;api.Steering.spin"];
        EXPECT_GT(measured, 2000000);
        EXPECT_NEAR(run.report()["bytecodes"].number(), measured, measured / 10) << kind;
    }
}

TEST(Profiler, ANewIntervalAppliesAtOnce) {
    Profiled run("scope=app,interval=1000G", with_api({"api.Tuning"}));
    Json report = run.report();
    double second_half = report["bytecodes"].number() / 2;
    EXPECT_NEAR(report["samples"].number(), second_half / 1000, second_half / 1000 / 20);
}

TEST(Profiler, DoesNothingWithoutTheAgent) {
    EXPECT_EQ(output_of(Args{java()} + with_api({"api.Steering"})),
              Profiled("profile", with_api({"api.Steering"})).result.out);
}

} // namespace
} // namespace takt::test
