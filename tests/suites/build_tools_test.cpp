/* The examples' flaky suites under Maven, Gradle and sbt, as a new user would meet them. */
#include <cstring>

#include "tests/cli/command_fixture.h"

namespace takt::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

struct Build {
    std::string name, example;
    Args command;
    std::string flaky_suite, source, racy, ordered;
    std::string narrowed; /* the words of a suggested command that pick the suite */
};

std::ostream &operator<<(std::ostream &stream, const Build &build) {
    return stream << build.name;
}

class Suites : public CommandFixture, public testing::WithParamInterface<Build> {
  protected:
    /* Later commands run there. */
    void check_out(const std::string &name) {
        checkout = folder / name;
        fs::create_directory(checkout);
        for (const char *example : {"flaky-maven", "flaky-gradle", "flaky-sbt"})
            fs::copy(source_path(std::string("examples/") + example), checkout + "/" + example,
                     fs::copy_options::recursive);
        launch = {checkout + "/" + GetParam().example,
                  {"JAVA_HOME=" + jdk_home(17), "JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1",
                   "LC_ALL=C.UTF-8"},
                  std::chrono::minutes(30)};
    }

    void edit(const std::string &from, const std::string &to) const {
        std::string path = checkout + "/" + GetParam().source, text = read_file(path);
        write_file(path, text.replace(text.find(from), from.size(), to));
    }

    /* Runs what takt has suggested, with `flags` after the command's name. */
    Result follow(const Result &advisor, const std::string &command,
                  const std::string &flags = "") {
        size_t start = advisor.err.rfind("takt " + command + " ");
        if (start == std::string::npos)
            throw std::runtime_error("takt suggested no " + command + ":\n" + advisor.err);
        std::string rest =
            lines_of(advisor.err.substr(start + std::strlen("takt ") + command.size()))[0];
        EXPECT_THAT(rest, HasSubstr(GetParam().narrowed));
        return run({"sh", "-c", takt_command() + " " + command + flags + rest}, launch);
    }

    std::string checkout;
};

TEST_P(Suites, FromAFlakyTestToAFixThatHolds) {
    const Build &build = GetParam();
    check_out("first");
    const std::string traces = folder / "failed, naïve/";
    /* How soon real threads lose the race depends on the machine; which seed does, does not. */
    Result recorded =
        takt(Args{"record", "--until-failure", "-o", traces} +
             by_tier<Args>({"--seed=1", "--no-profile"}, {"--seed=1", "--no-profile"}, {}) +
             Args{"--"} + build.command);
    ASSERT_EQ(recorded.status, 1) << recorded;
    EXPECT_THAT(recorded.out + recorded.err, Not(HasSubstr("Corrupted"))) << "hazard A7";
    EXPECT_EQ(std::distance(fs::directory_iterator(traces), {}), 1);
    Json failed = info(traces + build.flaky_suite + ".takt");
    EXPECT_EQ(failed["control"].text(), "full");
    EXPECT_THAT(failed["failures"].dump(), AllOf(HasSubstr("\"test\""), HasSubstr("found false")));
    EXPECT_TRUE(failed["tests"].items().at(0)["failed"].boolean());

    check_out("second");
    Result replayed = follow(recorded, "replay");
    EXPECT_EQ(replayed.status, 1) << replayed;
    EXPECT_THAT(replayed.err, HasSubstr("with no divergence, control full"));

    Result debugged =
        follow(recorded, "debug", " --batch -ex 'goto failure' -ex 'state /user/shelf'");
    EXPECT_EQ(debugged.status, 0) << debugged;
    EXPECT_THAT(debugged.out, AllOf(HasSubstr("found false"), HasSubstr("behaviour: ")));

    const Args explore = Args{"explore", "--runs=30", "--format=json", "--"} + build.command;
    if (tier() == Tier::full) {
        Result found = takt(explore);
        ASSERT_EQ(found.status, 1) << found;
        EXPECT_EQ(follow(found, "replay").status, 1);
    }
    edit(build.racy, build.ordered);
    Result cleared = takt(explore);
    ASSERT_EQ(cleared.status, 0) << cleared;
    EXPECT_EQ(Json::parse(cleared.out)["runs"].integer(), 60);
    EXPECT_TRUE(Json::parse(cleared.out)["warm"].boolean());
    EXPECT_THAT(cleared.err, Not(HasSubstr("build tool started for each run")));
}

std::vector<Build> builds() {
    const auto in_java = [](const std::string &name, const std::string &example,
                            const Args &command, const std::string &filter) {
        return Build{name,
                     example,
                     command,
                     "stock.ClerkTest",
                     "flaky-maven/src/test/java/stock/ClerkTest.java",
                     "late.tell",
                     "early.tell",
                     filter + "stock.ClerkTest"};
    };
    const auto in_scala = [](const std::string &name, const Args &command) {
        return Build{name,
                     "flaky-sbt",
                     command,
                     "stock.ClerkSpec",
                     "flaky-sbt/src/test/scala/stock/Specs.scala",
                     "late ! ",
                     "early ! ",
                     "testOnly stock.ClerkSpec"};
    };
    const std::string jacoco = "-DargLine=-javaagent:" + jars("jacoco");
    std::vector<Build> all = {
        in_java("maven", "flaky-maven", {"mvn", "--batch-mode", jacoco, "test"}, "-Dtest="),
        in_java("maven_unforked", "flaky-maven", {"mvn", "--batch-mode", "-DforkCount=0", "test"},
                "-Dtest="),
        in_java("gradle", "flaky-gradle", {"gradle", "--no-daemon", "test"}, "--tests="),
        in_scala("sbt", {"sbt", "-batch", "test"}),
        in_scala("sbt_forked", {"sbt", "-batch", "set fork := true", "test"})};
    all.resize(by_tier<size_t>(1, 1, all.size()));
    return all;
}

INSTANTIATE_TEST_SUITE_P(Builds, Suites, testing::ValuesIn(builds()),
                         [](const auto &build) { return build.param.name; });

class Maven : public Suites {};

INSTANTIATE_TEST_SUITE_P(Builds, Maven, testing::Values(builds()[0]),
                         testing::PrintToStringParamName());

TEST_P(Maven, ASuiteThatFailsOnlyUnderTheToolIsAFinding) {
    check_out("first");
    edit("late.tell", "early.tell");
    edit("Restocked() {",
         "Restocked() throws Exception {\n"
         "assert !new java.io.File(\"has-run\").createNewFile() : \"first time\";");
    Result result = takt(
        {"explore", "--runs=1", "--format=json", "--", "mvn", "-B", "test", "-Dtest=ClerkTest"});
    ASSERT_EQ(result.status, 1) << result;
    Json finding = Json::parse(result.out)["finding"];
    EXPECT_FALSE(finding["confirmed"].boolean());
    EXPECT_THAT(finding["detail"].text(), HasSubstr("first time"));
    EXPECT_TRUE(file_exists(launch.directory + "/fail.takt"));
}

class Daemons : public Suites {};
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Daemons);

std::vector<Build> with_daemons() {
    std::vector<Build> found;
    for (const Build &build : builds())
        if (build.name == "gradle")
            found.push_back(build);
    return found;
}

INSTANTIATE_TEST_SUITE_P(Builds, Daemons, testing::ValuesIn(with_daemons()),
                         testing::PrintToStringParamName());

TEST_P(Daemons, TestsAreRecordedThoughADaemonRunsAndFindsThemUpToDate) {
    check_out("first");
    launch.environment.push_back("GRADLE_OPTS=-Dorg.gradle.daemon.registry.base=" +
                                 folder / "daemons");
    const Args steady = {"gradle", "test", "--tests=stock.ShelfTest"};
    output_of(steady, launch);
    EXPECT_THAT(output_of(steady, launch), HasSubstr(":test UP-TO-DATE"));
    for (const char *traces : {"once/", "twice/"}) {
        Result result = takt(Args{"record", "-o", folder / traces, "--"} + steady);
        EXPECT_EQ(result.status, 0) << result;
        EXPECT_TRUE(file_exists(folder / traces + "stock.ShelfTest.takt")) << result;
    }
    Result idle = takt({"record", "--", "gradle", "classes"});
    EXPECT_EQ(idle.status, 125) << idle;
    EXPECT_THAT(idle.err, HasSubstr("Gradle ran no test"));
    output_of({"gradle", "--stop"}, launch);
}

using Clients = CommandFixture;

TEST_F(Clients, OneThatLeavesTheWorkToAServerIsNoPass) {
    fs::create_symlink("/bin/true", folder / "mvnd");
    Result result = takt({"record", "--", "./mvnd", "test"});
    EXPECT_EQ(result.status, 125) << result;
    EXPECT_THAT(result.err, HasSubstr("leaves the work to a server"));
}

using ManyJvms = CommandFixture;

TEST_F(ManyJvms, FourWithTheSameOptionsLeaveFourTraces) {
    const std::string script = R"("$@" 1 & "$@" 2 & wait; "$@" 3; "$@" 4; true)";
    output_of({"sh", "-c", script, "sh", java(), agent_flag("record,out=a.takt"), "-cp",
               program("guest"), "Guest", "exit"},
              launch);
    std::set<int64_t> statuses;
    for (const std::string &name : names()) {
        EXPECT_TRUE(info(name)["complete"].boolean()) << "hazard A8";
        statuses.insert(info(name)["status"].integer());
    }
    EXPECT_THAT(statuses, ElementsAre(1, 2, 3, 4));
}

} // namespace
} // namespace takt::test
