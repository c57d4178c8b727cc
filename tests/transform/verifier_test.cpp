/* Real JVMs verify, run, describe and compile what the rewriter writes. */
#include <filesystem>
#include <gmock/gmock.h>
#include <regex>

#include "tests/support/files.h"
#include "tests/support/setup.h"
#include "tests/transform/stage.h"

namespace takt::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

/* The agent rewrites every class as it is loaded, those that the JVM starts on included. */
std::string run_broadly(int jdk, const std::string &plan, const std::string &classes,
                        const Args &arguments) {
    TempFolder folder;
    Args command = {java(jdk),
                    "-Xverify:all",
                    "-Xshare:off",
                    "--patch-module",
                    "java.base=" + program("rewriter-idle"),
                    "-agentpath:" BROAD_AGENT "=" + plan,
                    "-cp",
                    class_path({program("rewriter-runtime"), classes})};
    return output_of(command + arguments, {folder.path()});
}

std::string link_all(int jdk, const std::string &plan, const std::string &source) {
    /* One class that Akka depends on extends one of the JDK's internal classes. */
    return run_broadly(jdk, plan, source,
                       {"-XX:TieredStopAtLevel=1",
                        "--add-exports=java.base/sun.security.util=ALL-UNNAMED", "LinkAll",
                        source});
}

void expect_all_verified(const std::string &report, int at_least) {
    /* The LevelDB journal links only with an optional library, rewritten or not. */
    const std::regex clean("(?:failed \\S+ java.lang.NoClassDefFoundError: org/iq80/\\S+\n)*"
                           "linked (\\d+)\nrewritten (\\d+)\n");
    std::smatch counts;
    ASSERT_TRUE(std::regex_match(report, counts, clean)) << report.substr(0, 4000);
    EXPECT_GE(std::stoi(counts[1]), at_least);
    /* The rest have no code. */
    EXPECT_GE(std::stoi(counts[2]), std::stoi(counts[1]) * 8 / 10);
}

class EveryClass : public testing::TestWithParam<const char *> {};
INSTANTIATE_TEST_SUITE_P(Verifier, EveryClass, testing::Values("sampled,hooks", "exact,hooks"));

TEST_P(EveryClass, OfJavaBase17Passes) {
    expect_all_verified(link_all(17, GetParam(), "java.base"), 6000);
}

TEST_P(EveryClass, OfJavaBase25Passes) {
    expect_all_verified(link_all(25, GetParam(), "java.base"), 7000);
}

/* Logback refers to optional libraries, so not all of it links even as it is. */
std::string actor_jars(const std::string &set) {
    std::vector<std::string> kept;
    for (const std::string &jar : split(jars(set), ':')) {
        if (!contains(std::filesystem::path(jar).filename(), "logback"))
            kept.push_back(jar);
    }
    return class_path(kept);
}

TEST_P(EveryClass, OfScalaAndAkkaPasses) {
    expect_all_verified(link_all(17, GetParam(), actor_jars("akka")), 8000);
}

TEST_P(EveryClass, OfPekkoPasses) {
    expect_all_verified(link_all(17, GetParam(), actor_jars("pekko-1.1")), 8000);
    expect_all_verified(link_all(25, GetParam(), actor_jars("pekko-1.7")), 8000);
}

TEST(Verifier, EveryClassOfJavaBasePassesWithCountingAlone) {
    expect_all_verified(link_all(25, "sampled", "java.base"), 7000);
}

TEST(Verifier, WouldNoticeAMistake) {
    EXPECT_THAT(link_all(17, "spoil", jars("scala")), HasSubstr("java.lang.VerifyError"));
}

TEST(Compilers, TakeEveryMethodWithMonitorsToTheTopTier) {
    std::string classes = class_path({program("rewriter-subjects"), jars("scala")});
    Args arguments = {"-Xbatch",
                      "-XX:+PrintCompilation",
                      "-Xlog:monitormismatch=info",
                      "-XX:CompileCommand=quiet",
                      "-XX:CompileCommand=compileonly,subjects.*::*",
                      "-XX:CompileCommand=dontinline,*::*",
                      "subjects.Locks"};
    for (int jdk : {17, 25}) {
        for (const char *plan : {"sampled,hooks", "exact,hooks"}) {
            std::string log = run_broadly(jdk, plan, classes, arguments);
            EXPECT_THAT(log, Not(HasSubstr("SKIPPED")));
            EXPECT_THAT(log, Not(HasSubstr("mismatch")));
            for (std::string method : {"Locks::plain", "Locks::nested", "Locks::guarded",
                                       "ScalaLocks$::plain", "ScalaLocks$::nested"}) {
                EXPECT_THAT(log, HasSubstr(" 3       subjects." + method));
                EXPECT_THAT(log, HasSubstr(" 4       subjects." + method));
            }
        }
    }
}

const Hooks noisy_hooks = {row(TAKT_HOOK_AROUND, nullptr, "lconst_0", "pop2"),
                           call_row(TAKT_HOOK_BEFORE_CALL, "*", "nop")};

TEST(DebugTables, StackTracesAndTheirMessagesAreUnchanged) {
    Stage stage({"subjects.Described"});
    std::string plain = stage.rewritten({}).out;
    ASSERT_THAT(
        plain,
        HasSubstr("because \"word\" is null\n\tat subjects.Described.annotated(Described.java:"));
    EXPECT_EQ(stage.rewritten({TAKT_COUNTING_SAMPLED, noisy_hooks}).out, plain);
    EXPECT_EQ(stage.rewritten({TAKT_COUNTING_EXACT, noisy_hooks}).out, plain);
}

/* What javap finds at the offsets in a class's type annotations and tables of variables. */
std::vector<std::string> described_instructions(const std::string &bytes) {
    TempFolder folder;
    write_file(folder / "A.class", bytes);
    std::string listing = output_of({jdk_home(17) + "/bin/javap", "-v", "-p", folder / "A.class"});
    std::map<int, std::string> at;
    auto before = [&](const std::string &pc) {
        return std::prev(at.lower_bound(std::stoi(pc)))->second;
    };
    std::vector<std::string> found;
    const std::regex instruction(" +(\\d+): ([a-z]\\w+).*");
    const std::regex at_offset(".*: (\\w+), offset=(\\d+).*");
    const std::regex variable(
        ".*LOCAL_VARIABLE, .start_pc=(\\d+).*| +([1-9]\\d*) +\\d+ +\\d+ +words .*");
    for (const std::string &line : lines_of(listing)) {
        std::smatch parts;
        if (line == "    Code:")
            at.clear();
        else if (std::regex_match(line, parts, instruction))
            at[std::stoi(parts[1])] = parts[2];
        else if (std::regex_match(line, parts, at_offset))
            found.push_back(parts.str(1) + " at " + at[std::stoi(parts[2])]);
        else if (std::regex_match(line, parts, variable))
            found.push_back("variable after " + before(parts.str(1) + parts.str(2)));
    }
    return found;
}

TEST(DebugTables, TypeAnnotationsAndVariablesKeepTheirInstructions) {
    std::vector<std::string> plain = described_instructions(subject("Described"));
    ASSERT_THAT(plain, Contains("NEW at new"));
    ASSERT_THAT(plain, Contains("variable after astore").Times(3));
    Rewriting rewriting = {TAKT_COUNTING_EXACT, noisy_hooks};
    EXPECT_EQ(described_instructions(rewriting(subject("Described")).bytes), plain);
}

} // namespace
} // namespace takt::test
