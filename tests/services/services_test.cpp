/* Programs that do not end: the flight recorder, top, objectives, and real servers. */
#include <csignal>
#include <map>

#include "tests/cli/command_fixture.h"

namespace takt::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Contains;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Service : public CommandFixture {
  protected:
    static Args main_of(const std::string &name, const Args &arguments = {}) {
        return Args{java(),
                    "-XX:TieredStopAtLevel=1",
                    "-Dpekko.logger-startup-timeout=120s",
                    "-cp",
                    class_path({program("services"), jars("service")}),
                    "services." + name} +
               arguments;
    }

    static Args under(const Args &words, const Args &command) {
        return Args{takt_command()} + words + Args{"--"} + command;
    }

    static void order(Process &office, const std::string &words) {
        office.write(words + "\n");
        office.wait_for_output("did " + words + "\n");
    }

    Json report(const std::string &trace) {
        return Json::parse(output_of({takt_command(), "report", trace, "--format=json"}, launch));
    }

    /* The sum of `figure` over the rows of each class. */
    static std::map<std::string, int64_t> by_class(const Json &rows, const std::string &figure) {
        std::map<std::string, int64_t> sums;
        for (const Json &row : rows.items())
            sums[row["class"].text()] += row[figure].integer();
        return sums;
    }

    static Args details(const Json &notes, const std::string &kind) {
        Args found;
        for (const Json &note : notes.items())
            if (note["kind"].text() == kind)
                found.push_back(note["detail"].text());
        return found;
    }
};

TEST_F(Service, AWindowKeepsTheNewestTurnsInBoundedRoomAndSavesThemOnRequestAndOnFailure) {
    Process office(under({"record", "--window=40kB", "--listen=app.sock", "--dump=failed.takt"},
                         main_of("Office")),
                   launch);
    order(office, "pile=7");
    order(office, "clear");
    order(office, "queries=20000");
    order(office, "pile=3");
    order(office, "query=1");
    ASSERT_EQ(takt({"dump", "app.sock", "-o", "now.takt"}).status, 0);
    Json now = report("now.takt");
    EXPECT_TRUE(now["complete"].boolean());
    EXPECT_EQ(now["control"].text(), "partial");
    EXPECT_THAT(details(now["uncontrolled"], "window"), ElementsAre(HasSubstr("window is 40kB")));
    std::map<std::string, int64_t> turns = by_class(now["messages"], "turns");
    EXPECT_GT(turns["services.Office$Query"], 100);
    EXPECT_LT(turns["services.Office$Query"], 20000);
    EXPECT_LE(turns["services.Office$Letter"], 3);
    EXPECT_LT(fs::file_size(folder / "now.takt"), 60000U);

    /* Its turns still know their causes, though the actors' earlier effects are gone. */
    Result causes = takt({"debug", "now.takt", "--batch", "-ex", "goto end", "-ex",
                          "break /user/assistant", "-ex", "reverse-continue", "-ex", "causes"});
    EXPECT_THAT(causes.out, ContainsRegex("/user/front <- [A-Za-z.]*Query")) << causes;
    EXPECT_THAT(takt(Args{"replay", "now.takt", "--"} + main_of("Office")).err,
                HasSubstr("can be read but not replayed"));

    order(office, "insult");
    office.wait_for_output("the window is saved in");
    EXPECT_THAT(details(info("failed.takt")["failures"], "exception"),
                ElementsAre(HasSubstr("offended in /user/front")));
    office.close_input();
    EXPECT_EQ(office.wait().status, 0);
    EXPECT_EQ(info("run.takt")["ended"].text(), "exit");
    EXPECT_THAT(names(), ElementsAre("failed.takt", "now.takt", "run.takt"));
}

TEST_F(Service, TopShowsAMailboxThatFilledBeforeItCameAndAKilledProgramLeavesItsWindow) {
    Args command = main_of("Office", {"pile=500"});
    command.insert(command.begin() + 1, agent_flag("window=1h,listen=app.sock"));
    Process office(command, launch);
    order(office, "query=1");
    /* The first second may have ended before the orders, and the last has seen a flush since. */
    Args seconds = lines_of(takt({"top", "app.sock", "--format=json", "--count=4"}).out);
    ASSERT_EQ(seconds.size(), 4U);
    std::vector<Json> deepest = Json::parse(seconds.back())["mailboxes"].items();
    ASSERT_EQ(deepest.size(), 1U);
    EXPECT_EQ(deepest[0]["path"].text(), "/user/back");
    EXPECT_EQ(deepest[0]["mailbox"].integer(), 500);
    EXPECT_THAT(takt({"top", "app.sock"}).out,
                ContainsRegex("deepest mailboxes\n.* 500 /user/back\n"));

    Process top({takt_command(), "top", "app.sock", "--format=json", "--count=1000"}, launch);
    top.wait_for_output("\n");
    order(office, "clear");
    top.wait_for_output("Office$Letter");
    top.wait_for_output("\"mailboxes\": []");
    int64_t longest_wait_ns = 0;
    for (const std::string &line : lines_of(top.output().substr(0, top.output().rfind('\n'))))
        longest_wait_ns +=
            by_class(Json::parse(line)["messages"], "longest_wait_ns")["services.Office$Letter"];
    EXPECT_GT(longest_wait_ns, 2000000000);

    office.signal(SIGKILL);
    office.wait();
    Json left = report("run.takt");
    EXPECT_FALSE(left["complete"].boolean());
    EXPECT_GE(by_class(left["messages"], "turns")["services.Office$Query"], 1);
}

TEST_F(Service, ADumpNeedsAWindow) {
    Process office(under({"record", "--listen=app.sock"}, main_of("Office")), launch);
    order(office, "query=1");
    write_file(folder / "kept.takt", "precious");
    Result refused = takt({"dump", "app.sock", "-o", "kept.takt"});
    EXPECT_EQ(refused.status, 125);
    EXPECT_THAT(refused.err, HasSubstr("keeps no window"));
    EXPECT_EQ(read_file(folder / "kept.takt"), "precious");
}

TEST_F(Service, CtrlCLeavesNoUnfinishedFile) {
    output_of(
        under({"record", "--no-profile"}, main_of("Office", {"pile=200000", "clear", "exit"})),
        launch);
    const std::string place = folder / "place";
    fs::create_directory(place);
    launch.environment = {"TMPDIR=" + place};
    auto is_written_to = [&](const std::string &name) {
        std::error_code gone;
        for (const fs::directory_entry &entry : fs::directory_iterator(place))
            if (entry.path().filename().string().find(name) != std::string::npos &&
                entry.file_size(gone) > 0 && !gone)
                return true;
        return false;
    };
    const std::map<Args, std::string> unfinished = {{{"export"}, ".part"},
                                                    {{"export", "--format=sqlite"}, "takt-export-"},
                                                    {{"merge"}, ".takt-"}};
    for (const auto &[words, name] : unfinished) {
        Process command(Args{takt_command()} + words + Args{"run.takt", "-o", "place/out"}, launch);
        while (!is_written_to(name) && !command.ends_within(std::chrono::milliseconds(1)))
            continue;
        if (is_written_to(name))
            command.signal(SIGINT);
        Result result = command.wait();
        if (result.status == 0)
            fs::remove(place + "/out");
        EXPECT_TRUE(fs::is_empty(place)) << result;
    }
}

class Objectives : public Service {
  protected:
    void SetUp() override {
        write_file(folder / "aims.json", R"({"objectives": [
            {"reply": "Query", "bytecodes": "2M", "interval": "1k"},
            {"reply": "Query", "within": "1h"},
            {"mailbox": "/user/back", "under": 100}]})");
    }

    Args breaches(const Args &flags, const Args &orders) {
        Result result = run(under(Args{"record", "--config=aims.json", "--scope=app"} + flags,
                                  main_of("Office", orders + Args{"exit"})),
                            launch);
        EXPECT_EQ(result.status, 0) << result;
        return details(info("run.takt")["failures"], "objective");
    }
};

TEST_F(Objectives, ABreachIsAFailureThatRaisesTheSamplingRateAndStopsTheDebugger) {
    EXPECT_THAT(breaches({"--seed=1"}, {"query=100000", "pile=97", "clear"}), IsEmpty());
    EXPECT_LT(info("run.takt")["samples"].integer(), 5);

    const Args orders = {"query=1000000", "query=1000000", "pile=150", "clear"};
    EXPECT_THAT(
        breaches({"--seed=1"}, orders),
        ElementsAre(
            ContainsRegex("reply of /user/front to services.Office.Query took 1[0-9]{7} bytecodes"),
            HasSubstr("mailbox of /user/back reached 100,")));
    EXPECT_GT(info("run.takt")["samples"].integer(), 1000);
    EXPECT_THAT(
        takt({"debug", "run.takt", "--batch", "-ex", "continue"}).out,
        ContainsRegex("an objective is breached: the reply.*\nturn [0-9]+: /user/assistant"));
    Result live = run(under({"debug", "--seed=1", "--config=aims.json", "--scope=app", "--batch",
                             "-ex", "continue", "-ex", "continue", "-ex", "mailbox /user/back"},
                            main_of("Office", orders + Args{"exit"})),
                      launch);
    EXPECT_THAT(live.out,
                AllOf(HasSubstr("is breached: the reply"), HasSubstr("is breached: the mailbox")))
        << live;
}

TEST_F(Objectives, AnAskThatTimesOutIsABreachEvenAfterAFloodOfOthers) {
    write_file(folder / "aims.json", R"({"objectives": [
        {"reply": "Plea", "within": "50ms"}, {"reply": "Letter", "within": "1h"}]})");
    const auto breach = ElementsAre("an ask of Plea timed out, with no reply within 50ms");
    EXPECT_THAT(breaches({}, {"plead=1"}), breach);
    EXPECT_THAT(breaches({"--seed=1"}, {"plead=110"}), breach);
    EXPECT_THAT(takt({"why", "run.takt", "--config=aims.json"}).out,
                HasSubstr("1 ask of Plea got no reply"));
}

TEST_F(Objectives, ABreachSavesTheWindow) {
    EXPECT_THAT(
        breaches({"--window=1h", "--dump=breached.takt"}, {"query=1000000", "pile=150", "clear"}),
        AllOf(Contains(HasSubstr("reply of /user/front")),
              Contains(HasSubstr("mailbox of /user/back"))));
    EXPECT_THAT(details(info("breached.takt")["failures"], "objective"), Not(IsEmpty()));
}

TEST_F(Service, ASocketThatClosesWithItsHandlerIsNoFailure) {
    output_of(under({"record"}, main_of("Pacts")), launch);
    EXPECT_THAT(details(info("run.takt")["failures"], "exception"),
                ElementsAre(ContainsRegex("DeathPactException.* in /user/watcher$")));
}

class Server : public Service, public testing::WithParamInterface<Args> {};

TEST_P(Server, AClusterWithShardingAndPersistenceServesHttpUnharmed) {
    Process shop(under(GetParam(), main_of("Shop", {"cluster"})), launch);
    shop.wait_for_output(" is open");
    std::string port = split(shop.output().substr(shop.output().find("port ")), ' ').at(1);
    EXPECT_EQ(output_of(main_of("Shoppers", {port, "a", "b", "a", "c", "a"})), "1\n1\n2\n1\n3\n");
    shop.close_input();
    Result result = shop.wait();
    ASSERT_EQ(result.status, 0) << result;

    Json profile = report("run.takt");
    EXPECT_THAT(details(profile["failures"], "exception"), IsEmpty());
    EXPECT_GT(by_class(profile["messages"], "bytecodes")["services.Shop$Add"], 0);
    Args carts;
    for (const Json &actor : profile["actors"].items())
        if (actor["class"].text() == "services.Shop$Cart" && actor["bytecodes"].integer() > 0)
            carts.push_back(actor["path"].text());
    EXPECT_EQ(carts.size(), 3U) << profile["actors"].dump();
    EXPECT_THAT(takt({"report", "run.takt", "--by=actor", "--top=100"}).out,
                HasSubstr("services.Shop.Cart"));
    if (GetParam()[0] == "record") {
        EXPECT_THAT(details(profile["uncontrolled"], "socket"), Contains(HasSubstr("socket")));
    }
}

INSTANTIATE_TEST_SUITE_P(
    Each, Server,
    testing::ValuesIn(by_tier<std::vector<Args>>(
        {{"record", "--profile"}}, {{"record", "--profile"}},
        {{"record", "--profile"}, {"profile"}, {"record", "--profile", "--window=1h"}})));

} // namespace
} // namespace takt::test
