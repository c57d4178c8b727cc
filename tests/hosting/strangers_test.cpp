/* Versions of a library, copies of the agent and flags of the JVM that takt cannot work with. */
#include "tests/cli/command_fixture.h"

namespace takt::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Strangers : public CommandFixture {
  protected:
    static Args echo(const std::string &jars) {
        return {"--",
                java(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                class_path({program("echo"), jars}),
                "hosting.Echo"};
    }

    void expect_refusal(const Args &words, const Args &command) {
        Result result = takt(words + command);
        EXPECT_EQ(result.status, 125) << result;
        EXPECT_THAT(result.err, HasSubstr("this version of Akka is not supported"));
    }
};

TEST_F(Strangers, AnOldAkkaIsProfiledAndRecordedUnharmedAndGetsNoSchedule) {
    Args command = echo(jars("akka-2.5"));
    Result profiled = takt(Args{"profile"} + command);
    EXPECT_EQ(profiled.out, "hello\n") << profiled;
    EXPECT_THAT(takt({"report", "run.takt", "--format=collapsed", "--by=actor"}).out,
                HasSubstr("actor:hosting.Echo;/user/echo"));
    EXPECT_THAT(info("run.takt")["failures"].dump(), HasSubstr("unhandled"));
    EXPECT_EQ(info("run.takt")["unrewritten"].dump(), "[]");

    Result recorded = takt(Args{"record", "--state", "-o", "old.takt"} + command);
    EXPECT_EQ(recorded.out, "hello\n") << recorded;
    EXPECT_EQ(info("old.takt")["control"].text(), "partial");
    expect_refusal({"replay", "old.takt"}, command);
    expect_refusal({"record", "--seed=1"}, command);
}

/* Every class of the jar has a method of Props renamed, as a later version might. */
TEST_F(Strangers, AnAkkaThatLacksWhatARequiredHookCallsRunsWithNoneOfThem) {
    std::string original = split(jars("akka-actor"), ':').at(0), changed = folder / "akka";
    ASSERT_THAT(original, HasSubstr("akka-actor"));
    std::filesystem::create_directory(changed);
    output_of({jdk_home(17) + "/bin/jar", "xf", original}, {changed});
    for (const auto &entry : std::filesystem::recursive_directory_iterator(changed)) {
        const std::string name("\0\4args", 6);
        std::string bytes = entry.is_regular_file() ? read_file(entry.path()) : "";
        if (contains(bytes, name))
            write_file(entry.path(), bytes.replace(bytes.find(name) + 2, 4, "argz"));
    }
    Args command = echo(class_path({changed, jars("akka-actor")}));
    for (const Args &words : {Args{"profile"}, Args{"record", "--state"}}) {
        Result result = takt(words + command);
        EXPECT_EQ(result.status, 0) << result;
        EXPECT_EQ(result.out, "hello\n");
        EXPECT_THAT(result.err, HasSubstr("it lacks akka.actor.Props.args"));
    }
    expect_refusal({"record", "--seed=1"}, command);
}

TEST_F(Strangers, ASecondCopyOfTheAgentSaysOneLineAndDoesNothing) {
    std::filesystem::copy(agent_library(), folder / "other.so");
    ASSERT_EQ(takt(Args{"profile", "-o", "alone.takt", "--"} + guest({"exit", "0"})).status, 0);
    Args command = guest({"exit", "0"});
    command.insert(command.begin() + 1,
                   "-agentpath:" + folder / "other.so" + "=profile,out=other.takt");
    Result result = takt(Args{"profile", "--"} + command);
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_THAT(result.err,
                AllOf(HasSubstr("takt: the agent is already loaded"), HasSubstr(agent_library())));
    EXPECT_EQ(info("run.takt")["bytecodes"].integer(), info("alone.takt")["bytecodes"].integer());
    EXPECT_FALSE(file_exists(folder / "other.takt"));
}

TEST_F(Strangers, TrainingAnAotCacheIsRefusedBeforeMain) {
    for (const Args &flags : {Args{"-XX:AOTCacheOutput=app.aot"},
                              Args{"-XX:AOTMode=record", "-XX:AOTConfiguration=app.conf"}}) {
        Result result = takt(Args{"profile", "--", java(25)} + flags +
                             Args{"-cp", jars("akka-actor"), "NeverLoaded"});
        EXPECT_EQ(result.status, 125) << result;
        EXPECT_EQ(result.out, "");
        EXPECT_THAT(result.err, HasSubstr("cannot train an AOT cache"));
    }
}

} // namespace
} // namespace takt::test
