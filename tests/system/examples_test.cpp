/* The examples are ordinary projects that a user can copy. */
#include <cstring>
#include <filesystem>

#include "tests/system/lab.h"

namespace takt::test {
namespace {

class Example : public Lab, public testing::WithParamInterface<std::string> {};

TEST_P(Example, BuildsWithMavenAndRecordsAsAJar) {
    std::filesystem::copy(source_path("examples/" + GetParam()), folder.path(),
                          std::filesystem::copy_options::recursive);
    Launch in_copy{folder.path(), {"JAVA_HOME=" + jdk_home(17)}, std::chrono::minutes(10)};
    output_of({"mvn", "--batch-mode", "--quiet", "package"}, in_copy);

    TracedRun recorded = finished(run({takt_command(), "record", "--seed", "7", "-o", new_trace(),
                                       "--", java(), "-jar", "target/" + GetParam() + ".jar"},
                                      in_copy));
    ASSERT_TRUE(fully_controlled(recorded));
    EXPECT_TRUE(mentions(recorded.out, {"Running CoordinatedShutdown"}));
}

INSTANTIATE_TEST_SUITE_P(Maven, Example,
                         testing::ValuesIn(tier() == Tier::quick
                                               ? Args{"box-office"}
                                               : Args{"box-office", "philosophers"}));

struct Build {
    std::string tool;
    Args command;
    std::string failing_suite, source, right, wrong;
    std::string narrowed; /* the word of the suggested command that picks the suite */
};

std::ostream &operator<<(std::ostream &stream, const Build &build) {
    return stream << build.tool;
}

class Suites : public Lab, public testing::WithParamInterface<Build> {
  protected:
    Launch in_checkout(const std::string &name) const {
        std::string quick = "=-XX:TieredStopAtLevel=1";
        return {folder / name + "/flaky-" + GetParam().tool,
                {"JAVA_HOME=" + jdk_home(17), "MAVEN_OPTS" + quick, "SBT_OPTS" + quick},
                std::chrono::minutes(10)};
    }

    /* With one suite that always fails, and one that never does. */
    void check_out(const std::string &name) const {
        std::filesystem::create_directory(folder / name);
        for (const char *tool : {"maven", "gradle", "sbt"})
            std::filesystem::copy(source_path(std::string("examples/flaky-") + tool),
                                  folder / name + "/flaky-" + tool,
                                  std::filesystem::copy_options::recursive);
        replace(folder / name + "/" + GetParam().source, GetParam().right, GetParam().wrong);
        replace(folder / name + "/flaky-maven/src/test/java/stock/ClerkTest.java", "late.tell",
                "early.tell");
        replace(folder / name + "/flaky-sbt/src/test/scala/stock/Specs.scala", "late ! ",
                "early ! ");
    }

    static void replace(const std::string &path, const std::string &from, const std::string &to) {
        std::string text = read_file(path);
        write_file(path, text.replace(text.find(from), from.size(), to));
    }
};

TEST_P(Suites, OnlyTheOneThatFailedIsKeptAndItReplaysAloneInAnotherCheckout) {
    const Build &build = GetParam();
    check_out("first");
    std::string traces = folder / "failed, naïve/";
    Result recorded =
        run(Args{takt_command(), "record", "--keep", "failed", "-o", traces, "--"} + build.command,
            in_checkout("first"));
    ASSERT_EQ(recorded.status, 1) << recorded;
    EXPECT_FALSE(contains(recorded.out + recorded.err, "Corrupted")) << recorded;
    EXPECT_TRUE(mentions(recorded.err, {"takt replay", build.narrowed}));

    TracedRun kept{recorded, traces + build.failing_suite + ".takt"};
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(traces), {}), 1);
    ASSERT_TRUE(fully_controlled(kept, 1));
    EXPECT_TRUE(mentions(kept.info()["failures"].dump(), {"\"test\"", "AssertionError"}));
    EXPECT_EQ(kept.turns_of("/user/shelf", "stock.").size(), 2);

    check_out("second");
    std::string suggested = recorded.err.substr(recorded.err.rfind("takt replay "));
    Result replayed = run({"sh", "-c", takt_command() + suggested.substr(std::strlen("takt"))},
                          in_checkout("second"));
    EXPECT_EQ(replayed.status, 1) << replayed;
    EXPECT_TRUE(mentions(replayed.err, {"with no divergence, control full"}));
}

std::vector<Build> builds() {
    const std::string java_test = "flaky-maven/src/test/java/stock/ShelfTest.java";
    std::vector<Build> all = {{"maven",
                               {"mvn", "--batch-mode", "test"},
                               "stock.ShelfTest",
                               java_test,
                               "expectMessage(false)",
                               "expectMessage(true)",
                               "-Dtest=stock.ShelfTest"},
                              {"gradle",
                               {"gradle", "--no-daemon", "test"},
                               "stock.ShelfTest",
                               java_test,
                               "expectMessage(false)",
                               "expectMessage(true)",
                               "--tests=stock.ShelfTest"},
                              {"sbt",
                               {"sbt", "-batch", "test"},
                               "stock.ShelfSpec",
                               "flaky-sbt/src/test/scala/stock/Specs.scala",
                               "expectMsg(false)",
                               "expectMsg(true)",
                               "testOnly stock.ShelfSpec"}};
    all.resize(by_tier<size_t>(1, 1, all.size()));
    return all;
}

INSTANTIATE_TEST_SUITE_P(Builds, Suites, testing::ValuesIn(builds()),
                         [](const auto &build) { return build.param.tool; });

} // namespace
} // namespace takt::test
