/* Who may read what takt writes, and what it may write over. */
#include "tests/cli/command_fixture.h"

namespace takt::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

class Keeping : public CommandFixture {
  protected:
    Result after(const std::string &shell_command, const Args &command) {
        return run(Args{"sh", "-c", shell_command + "; exec \"$@\"", "sh"} + command, launch);
    }

    Result record(const Args &flags, const std::string &status) {
        return takt(Args{"record"} + flags + Args{"--"} + guest({"exit", status}));
    }

    /* Every result that a command writes with -o. */
    std::vector<Args> results() const {
        std::vector<Args> all = {{"view", kept},
                                 {"report", kept, "--format=collapsed", "--by=actor"},
                                 {"report", kept, "--format=collapsed", "--by=message"}};
        auto add = [&](const Args &command, const Args &formats) {
            for (const std::string &format : formats)
                all.push_back(command + Args{"--format", format});
        };
        add({"info", kept}, {"text", "json"});
        add({"report", kept}, {"text", "json", "collapsed", "html", "pprof"});
        add({"diff", kept, kept}, {"text", "json", "markdown", "html"});
        add({"why", kept}, {"text", "json", "html", "collapsed"});
        add({"export", kept}, {"jsonl", "perfetto", "sqlite", "mermaid"});
        all.push_back({"merge", kept});
        return all;
    }
};

TEST_F(Keeping, OnlyItsOwnerCanReadWhatTaktWrites) {
    int count = 0;
    for (const Args &command : results())
        after("umask 0", Args{takt_command()} + command + Args{"-o", std::to_string(count++)});
    after("umask 0", {takt_command(), "debug", kept, "--batch", "-ex", "save saved.takt"});
    after("umask 0", Args{takt_command(), "record", "--keep=failed", "--"} + guest({"exit", "1"}));
    after("umask 0", {java(), agent_flag("window=1s,out=window.takt,dump=dump.takt"), "-cp",
                      program("guest"), "Guest", "nonsense"});
    EXPECT_EQ(names().size(), results().size() + 4);
    for (const std::string &name : names())
        EXPECT_EQ(fs::status(folder / name).permissions(),
                  fs::perms::owner_read | fs::perms::owner_write)
            << name;
}

TEST_F(Keeping, AResultReplacesAnEarlierOneOfItsKind) {
    for (const Args &command : results()) {
        for (int attempt = 0; attempt < 2; attempt++) {
            Result result = takt(command + Args{"-o", "result.any"});
            EXPECT_LE(result.status, 1) << result;
        }
        fs::remove(folder / "result.any");
    }
}

TEST_F(Keeping, OutNeverReplacesAFileOfAnotherKind) {
    const std::pair<std::string, std::string> files[] = {
        {"app.jar", std::string("PK\3\4\0\0", 6)},
        {"Main.java", "class Main {}\n"},
        {"package.json", "{\"schema\": 1, \"name\": \"shop\"}\n"},
        {"index.html", "<!DOCTYPE html>\n<title>Shop</title>\n"},
        {"shop.db", std::string("SQLite format 3\0CREATE TABLE orders (id)", 40)}};
    std::vector<Args> commands = results();
    commands.insert(commands.end(), {{"record"},
                                     {"profile"},
                                     {"replay", kept},
                                     {"explore"},
                                     {"shrink", kept},
                                     {"record", "--keep=failed"}});
    for (const auto &[name, bytes] : files) {
        write_file(folder / name, bytes);
        for (size_t i = 0; i < commands.size(); i++) {
            Args program = i < results().size() ? Args{} : Args{"--"} + guest({"exit", "1"});
            Result result = takt(commands[i] + Args{"-o", name} + program);
            EXPECT_EQ(result.status, 125) << result;
            EXPECT_THAT(result.err, HasSubstr(name + ": a file of another kind"));
        }
        EXPECT_EQ(takt({"debug", kept, "--batch", "-ex", "save " + name}).status, 125);
        EXPECT_EQ(run({java(), agent_flag("out=" + name), "-version"}, launch).status, 125);
        EXPECT_EQ(read_file(folder / name), bytes);
    }
    EXPECT_EQ(names().size(), std::size(files));

    ASSERT_EQ(takt({"report", kept, "--format=json", "-o", "base.json"}).status, 0);
    EXPECT_EQ(takt({"report", kept, "--format=html", "-o", "base.json"}).status, 125);
}

TEST_F(Keeping, TheDefaultTraceMovesAsideIfItFailedOrIsCut) {
    record({}, "0");
    record({}, "3");
    EXPECT_THAT(names(), ElementsAre("run.takt"));
    record({"--keep=failed"}, "4");
    record({}, "0");
    std::string cut = read_file(kept).substr(0, 9000);
    write_file(folder / "run.takt", cut);
    takt(Args{"record", "--", "sh", "-c", "\"$@\" 5; \"$@\" 6", "sh"} + guest({"exit"}));
    EXPECT_EQ(info("run.2.takt")["status"].integer(), 3);
    EXPECT_EQ(info("run.3.takt")["status"].integer(), 4);
    EXPECT_TRUE(read_file(folder / "run.4.takt") == cut);
    EXPECT_EQ(info("run.takt")["status"].integer(), 5);
    EXPECT_EQ(info("run.5.takt")["status"].integer(), 6);
}

TEST_F(Keeping, ASearchMovesItsLastFindingAside) {
    write_file(folder / "fail.takt", read_file(kept));
    ASSERT_EQ(takt(Args{"explore", "--jobs=1", "--"} + guest({"exit", "3"})).status, 1);
    EXPECT_EQ(info("fail.takt")["status"].integer(), 3);
    EXPECT_EQ(info("fail.2.takt")["turns"].integer(), 448);
}

TEST_F(Keeping, AJvmThatCanWriteNothingIsNotSaidToBeMissing) {
    /* A pipe knows no size limit, as the file that takes a test's output does. */
    const Args limited = {"sh", "-c", "(ulimit -f 0; exec \"$@\") 2>&1 | cat >&2", "sh"};
    const Args record = {takt_command(), "record", "--"};
    for (const Args &command : {limited + record, record + limited}) {
        Result result = run(command + guest({"exit", "0"}), launch);
        EXPECT_THAT(result.err, HasSubstr("ulimit -f")) << result;
        EXPECT_THAT(result.err, testing::Not(HasSubstr("no JVM"))) << result;
    }
}

TEST_F(Keeping, ASizeLimitIsNamedAndLeavesNothingBehind) {
    launch.environment = {"TMPDIR=" + folder.path()};
    for (const Args &command : std::vector<Args>{{"report", kept, "--format=json", "-o", "out"},
                                                 {"export", kept, "-o", "out"},
                                                 {"export", kept, "--format=sqlite", "-o", "out"},
                                                 {"view", kept, "-o", "out"},
                                                 {"merge", kept, "-o", "out"},
                                                 {"debug", kept, "--batch", "-ex", "save out"}}) {
        Result result = after("ulimit -f 16", Args{takt_command()} + command);
        EXPECT_EQ(result.status, 125) << result;
        EXPECT_THAT(result.err, HasSubstr("File too large"));
        EXPECT_THAT(names(), ElementsAre()) << result;
    }
    Result result =
        after("ulimit -f 2", Args{takt_command(), "record", "--"} + guest({"exit", "0"}));
    EXPECT_EQ(result.status, 125) << result;
    EXPECT_THAT(result.out, HasSubstr("sum "));
    EXPECT_THAT(result.err, HasSubstr("File too large"));
    EXPECT_THAT(names(), ElementsAre());
}

} // namespace
} // namespace takt::test
