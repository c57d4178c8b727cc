/* Seeds reach every order that a parallel JVM could give, and no other. */
#include <gmock/gmock.h>

#include "tests/replay/world.h"

extern "C" {
#include "ipc/event_keys.h"
}

namespace takt::test {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

std::string order_in(const World &world, const Lines &actors = {"c"}) {
    std::string order;
    for (const std::string &actor : actors) {
        for (const std::string &line : world.log) {
            if (line.rfind(actor + ":", 0) == 0)
                order += (order.empty() ? "" : " ") + line.substr(actor.size() + 1);
        }
    }
    return order;
}

/* What the log shows of these actors, one after the other, under any of some hundred seeds. Every
 * strategy must reach the same orders, and every run must replay. */
std::set<std::string> orders(const Program &program, const Lines &actors = {"c"},
                             Settings settings = {}) {
    std::map<takt_picking, std::set<std::string>> found;
    for (takt_picking picking : {TAKT_PICK_RANDOM, TAKT_PICK_PCT, TAKT_PICK_POS, TAKT_PICK_DELAY}) {
        settings.picking = picking;
        for (settings.seed = 0; settings.seed < 300; settings.seed++) {
            World world(program, settings);
            if (!found[picking].insert(order_in(world, actors)).second)
                continue;
            Settings again = settings;
            again.recorded = world.steps;
            EXPECT_EQ(World(program, again).story(), world.story());
        }
        EXPECT_EQ(found[picking], found[TAKT_PICK_RANDOM]) << "strategy " << picking;
    }
    return found[TAKT_PICK_RANDOM];
}

Settings in_pool_of(uint32_t width) {
    Settings settings;
    settings.pool_width = width;
    return settings;
}

Settings with(bool Settings::*flag) {
    Settings settings;
    settings.*flag = true;
    return settings;
}

const std::string both = "tell a go; tell b go";

TEST(Orders, AnotherSendersMessageCanLandBetweenTwoOfOneTurn) {
    EXPECT_THAT(orders({{"main", both}, {"a:go", "tell c 1; tell c 2"}, {"b:go", "tell c b"}}),
                UnorderedElementsAre("1 2 b", "1 b 2", "b 1 2"));
}

TEST(Orders, AMessageNeverOvertakesOneThatWasSentBeforeItsCause) {
    EXPECT_THAT(
        orders({{"main", "tell a go"}, {"a:go", "tell c a; tell b go"}, {"b:go", "tell c b"}}),
        ElementsAre("a b"));
}

TEST(Orders, TwoSendersNeverCrossInACycle) {
    Program program = {
        {"main", both}, {"a:go", "tell c a; tell d a"}, {"b:go", "tell d b; tell c b"}};
    EXPECT_THAT(orders(program, {"c", "d"}), UnorderedElementsAre("a b a b", "a b b a", "b a b a"));
}

TEST(Orders, AnActorsOwnSendsReachItsPriorityMailboxBeforeItsNextTurn) {
    EXPECT_THAT(orders({{"main", "tell c go"}, {"c:go", "tell c routine; tell c urgent"}}),
                ElementsAre("go urgent routine"));
}

TEST(Orders, AnIdleReceiverMayTakeAMessageBeforeTheUrgentOneArrives) {
    EXPECT_THAT(orders({{"main", "tell c routine; tell c urgent"}}),
                UnorderedElementsAre("routine urgent", "urgent routine"));
}

TEST(Orders, WhatATurnStartsWaitsForItsEarlierSendsAlone) {
    for (const char *start : {"task b", "thread b", "timer b 0"}) {
        SCOPED_TRACE(start);
        Program program = {{"main", "tell c 1; " + std::string(start) + "; tell c 2"},
                           {"b", "tell c b"}};
        EXPECT_THAT(orders(program), UnorderedElementsAre("1 b 2", "1 2 b"));
    }
}

TEST(Orders, WhoeverPassesALatchComesAfterTheSendsOfItsOpener) {
    for (const char *wait : {"await latch", "spin latch"}) {
        SCOPED_TRACE(wait);
        Program program = {{"main", both},
                           {"a:go", "tell c a; flush; open latch"},
                           {"b:go", wait + std::string("; tell c b")}};
        EXPECT_THAT(orders(program), ElementsAre("a b"));
    }
}

TEST(Orders, AWokenThreadWaitsForItsOwnOutbox) {
    Program program = {{"main", "thread b; tell c 1; await latch; call c 2"}, {"b", "open latch"}};
    World world(program);
    Steps turns = world.turns_of("main");
    ASSERT_EQ(turns.size(), 3);
    EXPECT_EQ(turns[1].flushed, 0) << "nothing was left to flush before the call";
}

TEST(Orders, AReceiverCanActBeforeItsSenderTakesALock) {
    Program program = {{"main", "tell b go; flush; mark c:main"}, {"b:go", "mark c:b"}};
    EXPECT_THAT(orders(program), UnorderedElementsAre("b main", "main b"));
}

TEST(Allowing, RemoteKeepsTheOrderOnlyBetweenTwoParties) {
    Program program = {
        {"main", "tell a go"}, {"a:go", "tell c 1; tell c 2; tell b go"}, {"b:go", "tell c b"}};
    EXPECT_THAT(orders(program, {"c"}, with(&Settings::allows_remote)),
                UnorderedElementsAre("1 2 b", "1 b 2", "b 1 2"));
}

TEST(Allowing, LossDropsMessagesBetweenPartiesButNotAnActorsOwn) {
    Program program = {{"main", "tell c 1; tell c 2"}, {"c:2", "tell c own"}};
    EXPECT_THAT(orders(program, {"c"}, with(&Settings::allows_loss)),
                UnorderedElementsAre("1 2 own", "2 own", "1", ""));
}

Program reply_against(const std::string &deadline) {
    return {{"main", "tell a go; " + deadline}, {"a:go", "tell c reply"}, {"t", "tell c late"}};
}

TEST(Lateness, LetsOnlyANearTimerBeatAPromptReply) {
    const Settings late = with(&Settings::may_be_late);
    EXPECT_THAT(orders(reply_against("timer t 50000000")), ElementsAre("reply late"));
    EXPECT_THAT(orders(reply_against("timer t 50000000"), {"c"}, late),
                UnorderedElementsAre("reply late", "late reply"));
    EXPECT_THAT(orders(reply_against("timer t 100000000"), {"c"}, late), ElementsAre("reply late"));
    EXPECT_THAT(orders(reply_against("sleep 10000000; tell c late"), {"c"}, late),
                ElementsAre("reply late"));
}

TEST(Allowing, TimeoutsLetsAnyTimerWinButNeverCutsAGuardShort) {
    const Settings timeouts = with(&Settings::allows_timeouts);
    EXPECT_THAT(orders(reply_against("timer t 60000000000"), {"c"}, timeouts),
                UnorderedElementsAre("reply late", "late reply"));
    EXPECT_THAT(orders(reply_against("sleep 3000000000; tell c late"), {"c"}, timeouts),
                UnorderedElementsAre("reply late", "late reply"));
    EXPECT_THAT(orders(reply_against("sleep 5000000000; tell c late"), {"c"}, timeouts),
                ElementsAre("reply late"));
}

TEST(Strategies, StarveNobodyForEver) {
    Program program = {{"main", "tell a go; tell b go"}, {"a:go", "tell a go"}, {"b:go", "exit"}};
    for (uint64_t seed = 0; seed < 20; seed++) {
        Settings settings = seeded(seed);
        settings.picking = TAKT_PICK_MIXED;
        settings.until_turns = 10000;
        EXPECT_EQ(World(program, settings).stop(), TAKT_STOP_NONE) << seed;
    }
}

const Program two_sleepers = {{"main", "task a; task b"},
                              {"a", "mark c:in; sleep 1000; mark c:out"},
                              {"b", "mark c:in; sleep 1000; mark c:out"}};

TEST(Pools, BlockedJobsKeepTheirRoom) {
    EXPECT_THAT(orders(two_sleepers, {"c"}, in_pool_of(1)), ElementsAre("in out in out"));
    EXPECT_THAT(orders(two_sleepers, {"c"}, in_pool_of(2)), ElementsAre("in in out out"));
}

TEST(Pools, AJobLendsItsRoomUntilItsOutermostBlockingSectionEnds) {
    Program program = {
        {"main", "task a"},
        {"a", "task b; room 1; room 1; room -1; sleep 1000; room -1; task d; sleep 1000; mark c:a"},
        {"b", "mark c:b"},
        {"d", "mark c:d"}};
    EXPECT_THAT(orders(program, {"c"}, in_pool_of(1)), ElementsAre("b a d"));
}

TEST(Pools, AreQuietOnlyWhenNoJobWaitsOrRuns) {
    EXPECT_TRUE(takt_job_pool_is_quiet(World(two_sleepers).pool));
    EXPECT_FALSE(takt_job_pool_is_quiet(World({{"main", "task a"}, {"a", "await never"}}).pool));
    EXPECT_FALSE(takt_job_pool_is_quiet(World({{"main", "task a; exit"}}).pool));
}

const Program busy = {{"main", repeated("tell a go; tell b go", 10)},
                      {"a:go", "tell c a; work 5"},
                      {"b:go", "tell c b; flush; clock"}};

TEST(Seeds, OneSeedGivesOneScheduleAndOthersGiveOthers) {
    std::set<Lines> schedules;
    for (uint64_t seed = 0; seed < 20; seed++) {
        Lines schedule = describe(World(busy, seeded(seed)).steps);
        EXPECT_EQ(describe(World(busy, seeded(seed)).steps), schedule);
        schedules.insert(schedule);
    }
    EXPECT_EQ(schedules.size(), 20);
}

TEST(Seeds, TheScheduleOwesNothingToCosts) {
    Program more_expensive = busy;
    more_expensive["a:go"] = "work 1000000; tell c a";
    EXPECT_EQ(describe(World(more_expensive).steps), describe(World(busy).steps));
}

TEST(Seeds, PickingTheOldestGivesOneOrderWhateverTheSeed) {
    Program program = {{"main", both}, {"a:go", "tell c 1; flush; tell c 2"}, {"b:go", "tell c b"}};
    for (uint64_t seed = 0; seed < 20; seed++) {
        Settings settings = seeded(seed);
        settings.picking = TAKT_PICK_OLDEST;
        EXPECT_EQ(World(program, settings).story(), "a:go b:go c:1 c:2 c:b");
    }
}

/* A schedule hint that holds every step of `order`. */
class ScheduleHint : public takt_schedule_hint {
  public:
    explicit ScheduleHint(const Steps &order) : takt_schedule_hint{} {
        terms.is_guided = true;
        takt_event_keys keys = {};
        for (const std::string name : {"a", "b", "c"})
            takt_event_keys_name_actor(&keys, id_of(name), "", ("/user/" + name).c_str());
        std::map<takt_id, std::vector<uint64_t>> sent;
        std::set<takt_id> begun;
        for (const Step &step : order) {
            /* The scheduler takes an actor's first turn for its creation. */
            bool is_first = step.kind == TAKT_STEP_MESSAGE && begun.insert(step.owner).second;
            uint64_t key = step.kind == TAKT_STEP_MOVE
                               ? sent[step.sender].at(step.ordinal - 1)
                               : takt_event_keys_next(&keys, step.owner, is_first);
            takt_hint_step hint_step = {key, step.time_ns, true, false};
            takt_buffer_append(&steps, &hint_step, sizeof hint_step);
            for (const takt_effect &effect : step.kept_effects)
                sent[step.owner].push_back(takt_event_keys_effect(&keys, step.owner, effect));
            takt_event_keys_end(&keys, &step);
        }
        takt_event_keys_free(&keys);
    }
    ScheduleHint(const ScheduleHint &) = delete;
    ScheduleHint &operator=(const ScheduleHint &) = delete;
    ~ScheduleHint() {
        takt_schedule_hint_free(this);
    }

    Settings guiding() const {
        Settings settings;
        settings.hint = this;
        return settings;
    }
};

const Program racing = {{"main", repeated("tell a go; tell b go", 3) + "timer t 1000000"},
                        {"a:go", "tell c a; flush; mark c:A"},
                        {"b:go", "tell c b"},
                        {"t", "tell c t"}};

TEST(ScheduleHints, RepeatAnOrderWhenAllIsHeldAndTakeTheOldestWhenNothingIs) {
    Settings settings;
    settings.picking = TAKT_PICK_OLDEST;
    const std::string first_come = World(racing, settings).story();
    settings.may_be_late = true;
    settings.picking = TAKT_PICK_MIXED;
    for (settings.seed = 0; settings.seed < 100; settings.seed++) {
        World original(racing, settings);
        ScheduleHint hint(original.steps);
        EXPECT_EQ(World(racing, hint.guiding()).story(), original.story()) << settings.seed;

        for (size_t i = 0; i < takt_schedule_hint_length(&hint); i++)
            takt_schedule_hint_at(&hint, i)->is_held = false;
        World free(racing, hint.guiding());
        EXPECT_EQ(free.story(), first_come);
        for (const Step &step : free.steps)
            EXPECT_EQ(step.remark.flags & TAKT_STEP_DEPARTED, 0);
    }
}

TEST(ScheduleHints, KeepTheOrderOfWhatAChangedProgramStillSends) {
    Program changed = racing;
    changed["b:go"] = "tell d extra; tell c b";
    for (uint64_t seed = 0; seed < 100; seed++) {
        World original(racing, seeded(seed));
        ScheduleHint hint(original.steps);
        EXPECT_EQ(order_in(World(changed, hint.guiding())), order_in(original)) << seed;
    }
}

TEST(ScheduleHints, KnowTheRestOfATurnThoughMoreWasDoneBeforeIt) {
    const Program pausing = {{"main", "tell a go; flush; tell c 1; flush; tell b go; flush; "
                                      "tell c 2; flush; tell c 3"},
                             {"a:go", "tell c a"},
                             {"b:go", "tell c b"}};
    Program changed = pausing;
    changed["main"] = "tell d extra; " + changed["main"];
    for (uint64_t seed = 0; seed < 100; seed++) {
        World original(pausing, seeded(seed));
        ScheduleHint hint(original.steps);
        EXPECT_EQ(order_in(World(changed, hint.guiding())), order_in(original)) << seed;
    }
}

} // namespace
} // namespace takt::test
