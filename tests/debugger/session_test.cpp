/* The session and its commands, on traces that the tests make up. */
#include <algorithm>
#include <gmock/gmock.h>
#include <map>
#include <random>

#include "tests/ipc/made_trace.h"
#include "tests/support/files.h"

extern "C" {
#include "debugger/commands.h"
}

namespace takt::test {
namespace {

using testing::HasSubstr;
using testing::Not;

void check(takt_error error) {
    if (error)
        throw std::runtime_error(sentence(error));
}

class Console {
  public:
    explicit Console(const std::string &path) : file(path) {
        takt_session_source source = {};
        source.file = file.c_str();
        check(takt_session_open(&source, &console.session));
    }
    Console(const Console &) = delete;
    ~Console() {
        takt_session_free(console.session);
        takt_buffer_free(&console.text);
        takt_arena_free(&arena);
    }

    /* What the command says; an error follows `! `. */
    std::string operator()(const std::string &line) {
        return said(takt_console_run(&console, line.c_str()));
    }

    std::string said(takt_error error) {
        std::string text = takt_buffer_text(&console.text);
        console.text.size = 0;
        return error ? text + "! " + sentence(error) : text;
    }

    std::string completions(const char *line) {
        takt_console_complete(&console, line, &console.text);
        return said(TAKT_OK);
    }

    uint64_t position() const {
        return takt_session_status_of(console.session).position;
    }

    std::string file;
    takt_console console = {};
    takt_arena arena = {};
};

struct Send {
    std::string receiver, message, contents = "";
};

/* Writes turns in which each message's stamp is that of the oldest such send. */
class Play {
  public:
    Play(const std::string &path, const std::string &options) : trace(path, options) {}

    void turn(const std::string &owner, const std::string &message, const std::vector<Send> &sends,
              const std::string &state = "", const std::string &printed = "", bool stops = false) {
        takt_step step = {};
        step.owner = trace.actor(owner, "shop.Till");
        step.name = trace.name("shop.Till$" + message + "$");
        step.stops = stops;
        step.cost = 10;
        step.time_ns = ++turns * 1000000;
        auto &waiting = mail[owner + message];
        if (!waiting.empty()) {
            std::tie(step.sender, step.ordinal) = waiting.front();
            waiting.erase(waiting.begin());
        }
        std::vector<takt_effect> effects;
        std::vector<takt_detail> details;
        for (const Send &send : sends) {
            auto index = static_cast<uint32_t>(effects.size());
            details.push_back({TAKT_DETAIL_CONTENTS, index, send.contents.c_str()});
            details.push_back({TAKT_DETAIL_SITE, index, "shop.Till.ring(Till.scala:12)"});
            effects.push_back({TAKT_EFFECT_SEND, trace.name("shop.Till$" + send.message + "$"),
                               trace.actor(send.receiver, "shop.Till")});
            mail[send.receiver + send.message].emplace_back(step.owner, ++ordinals[owner]);
        }
        if (!state.empty())
            details.push_back({TAKT_DETAIL_STATE, 0, state.c_str()});
        if (!printed.empty())
            details.push_back({TAKT_DETAIL_PRINTED, 0, printed.c_str()});
        step.effects = effects.data();
        step.effect_count = effects.size();
        step.details = details.data();
        step.detail_count = details.size();
        takt_trace_writer_step(trace.writer(), &step);
    }

    MadeTrace trace;

  private:
    uint64_t turns = 0;
    std::map<std::string, uint64_t> ordinals;
    std::map<std::string, std::vector<std::pair<takt_id, uint64_t>>> mail;
};

class SmallRun : public testing::Test {
  protected:
    static std::string write(const std::string &path) {
        Play play(path, "seed=7,profile,state");
        play.turn("/user/a", "Start",
                  {{"/user/b", "Pay", "Pay(5)\nsum = 5"}, {"/user/c", "Pay", "Pay(50)\nsum = 50"}},
                  "behaviour: idle\ntotal = 0");
        play.turn("/user/b", "Pay", {{"/user/a", "Paid"}}, "behaviour: open\ntotal = 5\nn = 1");
        play.turn("/user/c", "Pay", {{"/user/b", "Put"}}, "behaviour: open\nname = \x1b[2J");
        play.turn("/user/a", "Paid", {{"/user/b", "Pay", "Pay(70)\nsum = 70"}}, "", "all paid");
        play.turn("/user/b", "Put", {}, "behaviour: open\ntotal = 5\nn = 2");
        play.turn("/user/b", "Pay", {}, "behaviour: shut\ntotal = 75\nn = 3");
        play.turn("/user/c", "Stop", {}, "", "", true);
        takt_note notes[] = {
            {TAKT_NOTE_FAILURE, "unhandled", "Put to /user/b", 5, "", false, 0, 0},
            {TAKT_NOTE_FAILURE, "exception", "Boom", 6, "shop.Till.ring", false, 0, 0}};
        for (const takt_note &note : notes)
            takt_trace_writer_note(play.trace.writer(), &note);
        return play.trace.finish({TAKT_END_EXIT, TAKT_CONTROL_FULL, 1});
    }

    /* The positions at which `command` stops, until it comes to an end of the run. */
    std::vector<uint64_t> stops(const std::string &command) {
        std::vector<uint64_t> found;
        while (contains(debug(command), "breakpoint") && found.size() < 20)
            found.push_back(debug.position());
        return found;
    }

    TempFolder folder;
    Console debug{write(folder / "small.takt")};
};

using Turns = std::vector<uint64_t>;

TEST_F(SmallRun, MovesBothWaysAndStopsAtTheEdges) {
    EXPECT_THAT(debug.said(takt_console_greet(&debug.console)), HasSubstr("exception in turn 6"));
    EXPECT_EQ(debug("s"), "turn 2: /user/b <- Pay from /user/a\n");
    EXPECT_EQ(debug("step 3"), "turn 5: /user/b <- Put from /user/c\n");
    EXPECT_EQ(debug("step 0"), "turn 5: /user/b <- Put from /user/c\n");
    EXPECT_EQ(debug("back 2"), "turn 3: /user/c <- Pay from /user/a\n");
    EXPECT_THAT(debug("back 99"), HasSubstr("the start of the run\nturn 1: "));
    EXPECT_EQ(debug("step 9000G"),
              "the end of the run, after 7 turns: the program exited with status 1\n");
    EXPECT_THAT(debug("goto failure"), HasSubstr("Boom\n    at shop.Till.ring\nturn 6: "));
    EXPECT_THAT(debug("goto failure 1"), HasSubstr("\nturn 5: "));
    EXPECT_THAT(debug("  # a comment"), "");
    EXPECT_THAT(debug("\xef\xbb\xbfgoto\t3 \r\n"), HasSubstr("turn 3: "));
}

TEST_F(SmallRun, EveryKindOfBreakpointFiresAtTheSameTurnsBothWays) {
    const std::pair<std::string, Turns> cases[] = {
        {"b /user/b", {2, 5, 6}},
        {"break /user/[bc]", {}},
        {"break when Pay(sum >= 50)", {3, 6}},
        {"break when b <- Pay then Put from c", {5}},
        {"break when c <- Pay not followed by Put within 1", {5}},
        {"break log ^all p.id$", {4}},
        {"break log 'all paid'", {4}},
    };
    for (const auto &[command, turns] : cases) {
        debug("delete");
        debug("goto 1");
        debug(command);
        EXPECT_EQ(stops("c"), turns) << command;
        EXPECT_EQ(stops("reverse-continue"), Turns(turns.rbegin(), turns.rend())) << command;
    }
}

TEST_F(SmallRun, ASequenceCountsTurnsFromBeforeItWasSet) {
    debug("goto 4");
    debug("break when b <- Pay then Put");
    EXPECT_THAT(debug("c"), HasSubstr("after turn 2\nturn 5: "));
}

TEST_F(SmallRun, AWatchStopsAfterTheChangeAndInReverseBeforeIt) {
    debug("watch b total");
    EXPECT_THAT(debug("c"),
                HasSubstr("in turn 6, total of /user/b changes from 5 to 75\nturn 7: "));
    EXPECT_EQ(debug("state b"), "/user/b\nbehaviour: shut\ntotal = 75\nn = 3\n");
    EXPECT_THAT(debug("reverse-continue"), HasSubstr("\nturn 6: "));
    EXPECT_THAT(debug("state b"), HasSubstr("total = 5\nn = 2\n"));
    debug("delete 1");
    debug("watch b behaviour");
    EXPECT_THAT(debug("c"), HasSubstr("from open to shut"));
    EXPECT_THAT(debug("watch b totl"), HasSubstr("did you mean 'total'"));
}

TEST_F(SmallRun, ShowsMailboxesHistoryAndCost) {
    debug("goto 5");
    EXPECT_EQ(debug("mailbox b"), "/user/b has 2 messages\n"
                                  "  Put from /user/c, sent in turn 3\n"
                                  "  Pay from /user/a, sent in turn 4: Pay(70)\n");
    EXPECT_THAT(debug("actors"), HasSubstr("/user/b  shop.Till, open, 1 turn, 2 in its mailbox\n"));
    EXPECT_EQ(debug("history 1"), "turn 4: /user/a <- Paid from /user/b\n"
                                  "    sends Pay to /user/b at shop.Till.ring(Till.scala:12)\n"
                                  "    prints all paid\n");
    EXPECT_THAT(debug("cost b"), testing::ContainsRegex(" 10 +1 +30 +3  /user/b\n"));
    debug("c");
    EXPECT_THAT(debug("actors"), Not(HasSubstr("/user/c")));
    EXPECT_THAT(debug("actors all"), HasSubstr("stopped in turn 7"));
    EXPECT_EQ(debug("state c"),
              "/user/c, before it stopped in turn 7\nbehaviour: open\nname = \\x1b[2J\n");
}

TEST_F(SmallRun, FollowsCausesEffectsAndMarks) {
    EXPECT_EQ(debug("causes 5"), "turn 5: /user/b <- Put from /user/c\n"
                                 "    sent at shop.Till.ring(Till.scala:12)\n"
                                 "turn 3: /user/c <- Pay from /user/a\n"
                                 "    Pay(50), sent at shop.Till.ring(Till.scala:12)\n"
                                 "turn 1: /user/a <- Start\n");
    Turns tree;
    for (const std::string &line : lines_of(debug("effects 1")))
        if (size_t at = line.find("turn "); at != std::string::npos)
            tree.push_back(at * 10 + std::stoul(line.substr(at + 5)));
    EXPECT_EQ(tree, (Turns{1, 22, 44, 66, 23, 45}));

    debug("goto 3");
    debug("mark c red");
    EXPECT_EQ(debug("step"), "turn 4: /user/a <- Paid from /user/b\n");
    EXPECT_EQ(debug("step"), "turn 5: /user/b <- Put from /user/c [red]\n");
    EXPECT_THAT(debug("actors b"), Not(HasSubstr("[red]")));
    debug("step");
    EXPECT_THAT(debug("actors b"), HasSubstr("[red]"));
    debug("unmark /user/c");
    EXPECT_THAT(debug("actors"), Not(HasSubstr("[red]")));
}

TEST_F(SmallRun, PassesOverWhatIsSuppressedOrOutOfFocus) {
    debug("suppress c");
    EXPECT_THAT(debug("step 2"), HasSubstr("turn 4: "));
    EXPECT_THAT(debug("step"), HasSubstr("turn 6: "));
    EXPECT_THAT(debug("history") + debug("actors"), Not(HasSubstr("/user/c")));
    EXPECT_THAT(debug("back 2"), HasSubstr("turn 2: "));
    debug("unsuppress");
    debug("focus c");
    EXPECT_THAT(debug("step 2"), HasSubstr("turn 5: "));
    debug("unfocus");
    EXPECT_THAT(debug("step"), HasSubstr("turn 6: "));
}

TEST_F(SmallRun, SuggestsWhatWasMeantAndStaysWhereItIs) {
    debug("goto 3");
    const std::pair<std::string, std::string> mistakes[] = {
        {"stpe", "did you mean 'step'"},
        {"st", "'step' or 'state'"},
        {"state /usr/b", "did you mean '/user/b'"},
        {"break bb", "did you mean '/user/b'"},
        {"goto 99", "did you mean 7"},
        {"goto 0", "did you mean 1"},
        {"causes 8", "did you mean 7"},
        {"goto falure", "did you mean 'failure'"},
        {"goto failure 3", "no failure 3"},
        {"step -1", "not a number of turns"},
        {"mark a rde", "did you mean 'red'"},
        {"state", "usage: state ACTOR"},
        {"delete 4", "no breakpoint 4"},
        {"break log (", "no regular expression"},
        {"break when A then", "\n  A then\n        ^"},
        {"ready", "takt debug " + debug.file + " -- java"},
        {"save " + debug.file, "never writes over its input"},
    };
    for (const auto &[line, words] : mistakes)
        EXPECT_THAT(debug(line), testing::AllOf(testing::StartsWith("! "), HasSubstr(words)));
    EXPECT_EQ(debug.position(), 3U);
    EXPECT_EQ(debug("breakpoints"), "there are no breakpoints\n");
}

TEST_F(SmallRun, CompletesAndHelps) {
    EXPECT_EQ(debug.completions("re"), "reverse-continue\nready\nrejoin\n");
    EXPECT_EQ(debug.completions("state /user/"), "/user/a\n/user/b\n/user/c\n");
    EXPECT_EQ(debug.completions("b w"), "when\n");
    EXPECT_EQ(debug.completions("mark a ye"), "yellow\n");
    EXPECT_EQ(debug.completions("step "), "");
    for (const std::string &command : lines_of(debug.completions("")))
        EXPECT_THAT(debug("help"), HasSubstr("\n  " + command + " "));
    EXPECT_THAT(debug("help b"), HasSubstr("not followed by"));
}

TEST_F(SmallRun, SurvivesAnyJumbleOfWords) {
    std::vector<std::string> commands = lines_of(debug.completions(""));
    commands.erase(std::find(commands.begin(), commands.end(), "save"));
    const char *words[] = {"a",
                           "*",
                           "/user/b",
                           "3",
                           "0",
                           "8",
                           "red",
                           "when",
                           "log",
                           "failure",
                           "'",
                           "\"\"",
                           "\x1b",
                           "total",
                           "Pay(sum>1)",
                           "a.b",
                           "99999999999999999999"};
    std::mt19937 random(3);
    for (int i = 0; i < 4000; i++) {
        std::string line = commands[random() % commands.size()];
        for (size_t count = random() % 3; count > 0; count--)
            line += std::string(" ") + words[random() % std::size(words)];
        std::string said = debug(line);
        ASSERT_THAT(said.substr(0, said.find("! ")), Not(HasSubstr("\x1b"))) << line;
        ASSERT_THAT(debug.position(), testing::AllOf(testing::Ge(1U), testing::Le(8U))) << line;
    }
}

/* Several blocks and keyframes of random sends, with the truth kept beside them. */
class LongRun : public testing::TestWithParam<const char *> {
  protected:
    struct Letter {
        takt_id sender, receiver;
        uint64_t ordinal, sent, handled;
    };

    std::string write() {
        MadeTrace trace(folder / "long.takt", GetParam());
        std::vector<takt_id> actors;
        for (int i = 0; i < 50; i++)
            actors.push_back(trace.actor("/user/n" + std::to_string(i), "Node"));
        std::map<takt_id, uint64_t> ordinals;
        std::vector<size_t> waiting;
        std::vector<std::vector<takt_effect>> effects(TURNS + 1);
        for (uint64_t turn = 1; turn <= TURNS; turn++) {
            takt_step &step = steps[turn];
            step.owner = actors[0];
            step.time_ns = turn * 10;
            step.name = trace.name("Note");
            if (turn > 1) {
                std::swap(waiting[random() % waiting.size()], waiting.back());
                Letter &letter = letters[waiting.back()];
                waiting.pop_back();
                std::tie(step.owner, step.sender, step.ordinal) =
                    std::tie(letter.receiver, letter.sender, letter.ordinal);
                letter.handled = turn;
                causes[turn] = letter.sent;
            }
            for (size_t n = waiting.size() < 300 ? 2 : random() % 2; n > 0; n--) {
                waiting.push_back(letters.size());
                letters.push_back({step.owner, actors[random() % actors.size()],
                                   ++ordinals[step.owner], turn, UINT64_MAX});
                effects[turn].push_back({TAKT_EFFECT_SEND, step.name, letters.back().receiver});
            }
            step.effects = effects[turn].data();
            step.effect_count = effects[turn].size();
        }
        /* A parallel run's threads hand their steps over late, and out of order. */
        std::vector<takt_step> stored(steps.begin() + 1, steps.end());
        for (size_t at = 0; GetParam() == std::string("record") && at < TURNS; at += 25000)
            std::shuffle(stored.begin() + at, stored.begin() + at + 25000, random);
        takt_trace_writer_steps(trace.writer(), stored.data(), stored.size());
        return trace.finish();
    }

    static constexpr uint64_t TURNS = 150000;
    TempFolder folder;
    std::mt19937 random{11};
    std::vector<takt_step> steps{TURNS + 1};
    std::vector<uint64_t> causes = std::vector<uint64_t>(TURNS + 1);
    std::vector<Letter> letters;
};

TEST_P(LongRun, AnyTurnHasItsOwnMessagePendingMailAndCauses) {
    Console debug(write());
    Turns turns = {TURNS, 1, 2, 32768, 32769, 32770, 256, 257, 65537};
    while (turns.size() < 20)
        turns.push_back(1 + random() % TURNS);
    for (uint64_t turn : turns) {
        debug("goto " + std::to_string(turn));
        takt_session *session = debug.console.session;
        takt_seen_turns chain;
        check(takt_session_causes(session, turn, 3, &debug.arena, &chain));
        ASSERT_GT(chain.count, 0U);
        for (uint64_t i = 0, at = turn; i < chain.count; i++, at = causes[at]) {
            ASSERT_EQ(chain.items[i].number, at);
            ASSERT_EQ(chain.items[i].owner.id, steps[at].owner);
            ASSERT_EQ(chain.items[i].ordinal, steps[at].ordinal);
        }
        takt_seen_messages pending;
        check(takt_session_pending(session, 0, SIZE_MAX, &debug.arena, &pending));
        std::vector<Turns> expected, found;
        for (const Letter &letter : letters)
            if (letter.sent < turn && letter.handled >= turn)
                expected.push_back({letter.sent, letter.ordinal, letter.receiver});
        for (const takt_seen_message *at = pending.items; at < pending.items + pending.count; at++)
            found.push_back({at->sent, at->ordinal, at->receiver.id});
        ASSERT_EQ(found, expected) << turn;
    }
    EXPECT_THAT(debug("state n3"), HasSubstr("takt debug " + debug.file + " -- java"));
    EXPECT_THAT(debug("break log x"), HasSubstr("--state"));
}

INSTANTIATE_TEST_SUITE_P(Traces, LongRun, testing::Values("seed=7", "record"),
                         [](const auto &which) { return which.index ? "Parallel" : "Serial"; });

} // namespace
} // namespace takt::test
