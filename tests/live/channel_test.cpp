/* The live channel: steering a serial run, and clients that behave badly. */
#include <filesystem>
#include <gmock/gmock.h>
#include <random>
#include <sys/socket.h>
#include <sys/stat.h>

#include "tests/live/client.h"
#include "tests/support/files.h"
#include "tests/support/setup.h"

namespace takt::test {
namespace {

using testing::HasSubstr;

std::string bid_of(const std::string &bidder) {
    return "Bid(\"" + bidder + "\")\nbidder = \"" + bidder + "\"";
}

std::string without_log(const std::string &output) {
    std::string rest;
    for (const std::string &line : lines_of(output))
        rest += contains(line, " INFO ") ? "" : line + "\n";
    return rest;
}

/* The parameter is how the first trace is made. */
class Branching : public testing::TestWithParam<std::string> {
  protected:
    /* Replays `from` until the house is to take its first bid, and does `verb` to a bid. */
    Result branch(const std::string &from, Takt__Live__Command__Verb verb,
                  const std::string &bidder, const std::string &to) const {
        Process jvm(live_program("replay=" + folder / from + ",paused,listen=" + folder / "s" +
                                     ",out=" + folder / to,
                                 "Auction"));
        Client client(folder / "s", jvm);
        client.await_pause();
        client.step_to("/user/house");
        Pause before = client.step_to("/user/house");
        std::map<std::string, Work> bids;
        for (const Work &work : client.ask(VERB(READY)).work)
            if (work.owner == before.next.owner && contains(work.contents, "Bid"))
                bids[work.contents] = work;
        EXPECT_EQ(bids.size(), 2U);
        EXPECT_THAT(client.ask(verb, 0, Work{}).error, testing::Not(""));

        Pause after = client.move(verb, 0, bids.at(bid_of(bidder)));
        EXPECT_EQ(after.turns, before.turns + (verb == VERB(DELIVER)));
        if (verb == VERB(DELIVER)) {
            EXPECT_THAT(client.ask_about(VERB(STATE), "/user/house").text,
                        HasSubstr("bids = Vector(\"" + bidder + "\")"));
        }
        while (!after.why) {
            Work announced = after.next;
            after = client.move(VERB(STEP), 1);
            auto last = client.history.steps.rbegin();
            while (!takt_step_is_turn(last->kind))
                last++;
            EXPECT_EQ(std::pair(last->owner, uint32_t{last->kind}),
                      std::pair(announced.owner, announced.kind));
        }
        EXPECT_EQ(after.why, TAKT__LIVE__PAUSED__WHY__EXIT);
        EXPECT_THAT(client.history.texts(TAKT_DETAIL_PRINTED).back(), HasSubstr("bids: "))
            << "also from the turn that exits";
        client.ask(VERB(CONTINUE));
        int status = client.await_end();
        Result result = jvm.wait();
        EXPECT_EQ(result.status, status);
        return result;
    }

    void expect_replay(const std::string &trace, const Result &expected) const {
        Result again = run(live_program("replay=" + folder / trace, "Auction"));
        EXPECT_EQ(again.status, expected.status) << again;
        EXPECT_EQ(again.out, expected.out);
        EXPECT_THAT(again.err, testing::Not(HasSubstr("takt:")));
    }

    TempFolder folder;
};

TEST_P(Branching, AnotherMessageOrADropGivesAnotherRunThatReplays) {
    Result first = run(live_program(GetParam() + ",out=" + folder / "a.takt", "Auction"));
    bool has_ann_won = first.status == 0;
    std::string loser = has_ann_won ? "bob" : "ann", winner = has_ann_won ? "ann" : "bob";
    std::string common = "woken\nscheduled\nwaited: true\nbids: ";
    ASSERT_EQ(without_log(first.out), common + winner + " " + loser + "\n") << first;

    Result other = branch("a.takt", VERB(DELIVER), loser, "b.takt");
    EXPECT_EQ(without_log(other.out), common + loser + " " + winner + "\n") << other;
    EXPECT_EQ(other.status, has_ann_won ? 3 : 0);
    expect_replay("b.takt", other);

    Result dropped = branch("b.takt", VERB(DROP), loser, "c.takt");
    EXPECT_EQ(without_log(dropped.out), common + winner + "\n") << dropped;
    EXPECT_EQ(dropped.status, first.status);
    expect_replay("c.takt", dropped);
}

INSTANTIATE_TEST_SUITE_P(From, Branching, testing::Values("seed=5", "record"));

/* How the first trace is made, and the program. */
using Wander = std::pair<std::string, std::string>;
class Wandering : public testing::TestWithParam<Wander> {};

TEST_P(Wandering, ARunWithManyTurnsChosenAtRandomEndsWellAndReplays) {
    auto [mode, main_class] = GetParam();
    TempFolder folder;
    Result first = run(live_program(mode + ",out=" + folder / "a.takt", main_class));
    ASSERT_EQ(first.status, 0) << first;
    uint64_t turns = 0;
    for (const Step &step : read_trace(folder / "a.takt").steps)
        turns += takt_step_is_turn(step.kind);

    Process jvm(live_program("replay=" + folder / "a.takt" + ",paused,listen=" + folder / "s" +
                                 ",out=" + folder / "b.takt",
                             main_class));
    Client client(folder / "s", jvm);
    client.await_pause();
    Pause pause = client.move(VERB(RUN_TO), turns / 3 + 1);
    std::mt19937 random(11);
    for (int choices = 0; choices < 25 && !pause.why; choices++) {
        std::vector<Work> ready, all = client.ask(VERB(READY)).work;
        std::copy_if(all.begin(), all.end(), std::back_inserter(ready), [&](const Work &work) {
            return work.place != TAKT__LIVE__WORK__PLACE__NOT_DUE || work.owner == pause.next.owner;
        });
        uint64_t before = pause.turns;
        pause = client.move(VERB(DELIVER), 0, ready.at(random() % ready.size()));
        EXPECT_GT(pause.turns, before);
    }
    client.ask(VERB(CONTINUE));
    client.await_end();
    Result other = jvm.wait();
    EXPECT_EQ(other.status, 0) << other;

    Result again = run(live_program("replay=" + folder / "b.takt", main_class));
    EXPECT_EQ(again.status, 0) << again;
    EXPECT_EQ(again.out, other.out);
    EXPECT_THAT(again.err, testing::Not(HasSubstr("takt:")));
}

std::vector<Wander> wanders() {
    std::vector<Wander> all = {{"record", "actors.Supervision"},
                               {"seed=9", "actors.CallingThread"}};
    if (tier() != Tier::full)
        return all;
    for (const char *name :
         {"AskPipe", "Stashing", "Timing", "RouterPool", "BlockingMain", "Streaming", "Dispatchers",
          "Futures", "Backoff", "CallingThread", "Events", "Ledger", "Mailboxes", "Probes",
          "SharedState", "Shutdown", "Typed"}) {
        all.emplace_back("record", std::string("actors.") + name);
        all.emplace_back("seed=3", std::string("actors.") + name);
    }
    for (const char *name :
         {"threads.Pools", "threads.Monitors", "threads.Completions", "threads.Locks"})
        all.emplace_back("record", name);
    return all;
}

INSTANTIATE_TEST_SUITE_P(From, Wandering, testing::ValuesIn(wanders()));

void send_bytes(const Client &client, const std::string &bytes) {
    send(client.socket(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

void send_garbage(const std::string &socket, Process &jvm) {
    std::mt19937 random(7);
    for (int round = 0; round < 40; round++) {
        std::string bytes(1 + random() % 60, 0);
        for (char &byte : bytes)
            byte = static_cast<char>(random());
        Client client(socket, jvm);
        /* Every other one is framed well. */
        send_bytes(client, round % 2 ? bytes : std::string{char(bytes.size()), 0, 0, 0} + bytes);
    }
    Client client(socket, jvm);
    send_bytes(client, "GET / HTTP/1.1\r\n\r\n");
    EXPECT_THAT(client.await_reply().error, HasSubstr("a frame claims"));
}

TEST(LiveChannel, ClientsThatSendGarbageStopReadingOrLeaveHarmNoRecording) {
    TempFolder folder;
    std::string deep = folder / std::string(120, 'd');
    std::filesystem::create_directory(deep);
    std::string socket = deep + "/s";
    Process jvm(live_program("record,listen=" + socket + ",out=" + folder / "a.takt", "Rally"));
    Client deaf(socket, jvm), slow(socket, jvm);
    struct stat status {};
    ASSERT_EQ(stat(socket.c_str(), &status), 0);
    EXPECT_EQ(status.st_mode & 0777, 0600U);
    jvm.wait_for_output("ready");
    send_garbage(socket, jvm);

    jvm.write("400000\n");
    jvm.wait_for_output("rally over");
    slow.ask(VERB(ACTORS));
    Client late(socket, jvm);
    late.ask(VERB(ACTORS));
    EXPECT_EQ(late.history.ids.count("main") + late.history.ids.count("/user/pong"), 2U);
    EXPECT_GT(slow.missed, 0U) << "it is told before the reply";
    EXPECT_EQ(slow.ask_about(VERB(STATE), "/user/ping").text, "behaviour: receive\nhits = 200000");
    EXPECT_THAT(slow.ask(VERB(PAUSE)).error, HasSubstr("only a run with a seed"));
    EXPECT_THAT(slow.ask(VERB(INTERVAL), 5).error, HasSubstr("takes no samples"));
    EXPECT_THAT(slow.ask(static_cast<Takt__Live__Command__Verb>(99)).error,
                HasSubstr("no verb 99"));
    jvm.write("2\n");
    slow.await_line("rally over");
    jvm.close_input();
    EXPECT_EQ(slow.await_end(), 0);

    Result result = jvm.wait();
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_FALSE(file_exists(socket));
    size_t balls = 0;
    for (const Step &step : read_trace(folder / "a.takt").steps)
        balls += step.kind == TAKT_STEP_MESSAGE && step.name == "live.Rally$Ball";
    EXPECT_EQ(balls, 400004U);
}

TEST(LiveChannel, ARunGoesOnAsItWouldHaveWhenItsDriverDies) {
    TempFolder folder;
    Result plain = run(live_program("seed=8,profile,out=" + folder / "a.takt", "Auction"));
    Process jvm(live_program("seed=8,profile,stall=200ms,paused,listen=" + folder / "s" +
                                 ",out=" + folder / "b.takt",
                             "Auction"));
    {
        Client client(folder / "s", jvm);
        EXPECT_EQ(client.await_pause().turns, 0U);
        EXPECT_EQ(client.move(VERB(RUN_TO), 20).turns, 19U);
        EXPECT_THAT(client.ask(VERB(RUN_TO), 3).error, HasSubstr("cannot go back"));
        EXPECT_EQ(client.move(VERB(PAUSE)).turns, 19U);
        while (!contains(client.ask(VERB(WAITS)).text, "thread \"main\" waits for a task's result"))
            ASSERT_EQ(client.move(VERB(STEP), 1).why, 0);
        Client onlooker(folder / "s", jvm);
        EXPECT_GT(onlooker.await_pause().turns, 19U);
    }
    Result result = jvm.wait();
    EXPECT_EQ(result.status, plain.status) << result;
    EXPECT_EQ(result.out, plain.out);
    EXPECT_TRUE(output_of({takt_command(), "report", folder / "a.takt", "--format", "collapsed"}) ==
                output_of({takt_command(), "report", folder / "b.takt", "--format", "collapsed"}));
}

TEST(LiveChannel, QuitLeavesATraceThatReplaysUpToThere) {
    TempFolder folder;
    Process jvm(live_program("seed=1,paused,listen=" + folder / "s" + ",out=" + folder / "a.takt",
                             "Exhibits"));
    Client client(folder / "s", jvm);
    client.await_pause();
    EXPECT_EQ(client.move(VERB(STEP), 1000000).why, TAKT__LIVE__PAUSED__WHY__IDLE);
    EXPECT_EQ(client.move(VERB(STEP), 1).why, TAKT__LIVE__PAUSED__WHY__IDLE);
    client.ask(VERB(QUIT));
    EXPECT_EQ(client.await_end(), 0);
    Result result = jvm.wait();
    Result again = run(live_program("replay=" + folder / "a.takt", "Exhibits"));
    EXPECT_EQ(again.status, 0) << again;
    EXPECT_EQ(again.out, result.out);
}

TEST(LiveChannel, NeverReplacesAFileThatIsNoSocket) {
    TempFolder folder;
    write_file(folder / "notes", "mine");
    Result result = run(
        live_program("record,listen=" + folder / "notes" + ",out=" + folder / "a.takt", "Rally"));
    EXPECT_EQ(result.status, 125);
    EXPECT_THAT(result.err, HasSubstr("is not a socket"));
    EXPECT_EQ(read_file(folder / "notes"), "mine");
}

} // namespace
} // namespace takt::test
