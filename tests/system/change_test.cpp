/* What takt makes of a program, or a library, that is not what it was. */
#include <filesystem>

#include "tests/system/lab.h"

namespace takt::test {
namespace {

Subject post(const std::string &change) {
    return Subject{"actors.Changing"}.with_flags({"-Dchange=" + change});
}

using Change = Lab;

TEST_F(Change, AMessageSentElsewhereIsNamedWithItsTurn) {
    TracedRun original = record(post("none"), 1);
    ASSERT_TRUE(fully_controlled(original));
    TracedRun diverged = replay(original, post("misroute"));
    ASSERT_EQ(diverged.status, status_diverged) << diverged;
    EXPECT_TRUE(mentions(diverged.err, {"/user/sorter", "Parcel", "/user/north", "/user/south"}));

    int64_t third_parcel = original.turns_of("/user/sorter", "actors.Changing$Parcel").at(2);
    EXPECT_TRUE(mentions(diverged.err, {"turn " + std::to_string(third_parcel) + ","}));
}

TEST_F(Change, AnInputOfAnotherKindDivergesAndBothAreNamed) {
    for (std::string early : {"-Dearly=false", "-Dearly=true"}) {
        auto reading = [&](const std::string &input) {
            return Subject{"threads.Reading", {17, ""}}.with_flags({"-Dinput=" + input, early});
        };
        TracedRun original = record(reading("nanos"), in_parallel);
        EXPECT_EQ(replay(original, reading("nanos")).out, original.out);
        for (auto [input, words] : {std::pair{"millis", "the wall clock"}, {"uuid", "UUID"}}) {
            TracedRun diverged = replay(original, reading(input));
            EXPECT_EQ(diverged.status, status_diverged) << diverged;
            EXPECT_TRUE(mentions(diverged.err, {"expected: it reads System.nanoTime", words}));
        }
    }
}

TEST_F(Change, AnotherProgramDiverges) {
    TracedRun original = record({"actors.FanIn"}, 1);
    ASSERT_TRUE(fully_controlled(original));
    TracedRun diverged = replay(original, {"actors.Stashing"});
    EXPECT_EQ(diverged.status, status_diverged) << diverged;
}

TEST_F(Change, MoreWorkWithTheSameMessagesReplaysWithTheNewCosts) {
    TracedRun original = record(post("none"), 1);
    TracedRun more_expensive = replay(original, post("work"));
    ASSERT_TRUE(fully_controlled(more_expensive));
    EXPECT_TRUE(Observation(more_expensive).same_schedule_as(Observation(original)));

    auto growth = [&](const std::string &path) {
        return more_expensive.actor(path)["bytecodes"].number() /
               original.actor(path)["bytecodes"].number();
    };
    EXPECT_NEAR(growth("/user/sorter"), 2, 0.01);
    EXPECT_EQ(growth("/user/north"), 1);
}

TEST_F(Change, TheGateCatchesOneAndAHalfPercentAndPassesNoChangeUnderLoad) {
    TracedRun baseline = record(post("none"), 1, {"--exact"});
    ASSERT_TRUE(fully_controlled(baseline));
    auto gate = [&](const std::string &change) {
        TracedRun candidate = record(post(change), 1, {"--exact"});
        return run(
            {takt_command(), "diff", baseline.trace, candidate.trace, "--max-increase", "1%"});
    };

    BusyLoops load(2);
    for (int i = 0; i < by_tier(1, 2, 20); i++) {
        Result regressed = gate("slip");
        EXPECT_EQ(regressed.status, 1) << regressed;
        EXPECT_TRUE(mentions(regressed.out, {"Sorter", "weigh"}));
        Result unchanged = gate("none");
        EXPECT_EQ(unchanged.status, 0) << unchanged;
    }
}

TEST_F(Change, TheForgetfulPhilosopherStarvesHisNeighboursAgainInAReplay) {
    Subject dinner{"philosophers.Dinner", {17, "akka-actor"}, {"--forgetful"}};
    for (int seed = 1; seed <= 20; seed++) {
        TracedRun original = record(dinner, seed);
        if (original.status == 0)
            continue;
        ASSERT_TRUE(fully_controlled(original, 1));
        EXPECT_TRUE(mentions(original.out, {"starves"}));
        TracedRun replayed = replay(original, dinner);
        ASSERT_TRUE(fully_controlled(replayed, 1));
        EXPECT_TRUE(Observation(replayed).same_as(Observation(original)));
        return;
    }
    FAIL() << "no seed showed the bug";
}

/* Both names are of one length, so the class files stay valid. */
void rename_in_classes(const std::string &folder, const std::string &from, const std::string &to) {
    for (const auto &entry : std::filesystem::recursive_directory_iterator(folder)) {
        if (entry.path().extension() != ".class")
            continue;
        std::string bytes = read_file(entry.path());
        for (size_t at = bytes.find(from); at != std::string::npos; at = bytes.find(from, at))
            bytes.replace(at, from.size(), to);
        write_file(entry.path(), bytes);
    }
}

TEST_F(Change, AnAkkaWithoutAHookedMethodIsRefusedAndNothingIsOverwritten) {
    std::string patched = folder / "akka";
    std::filesystem::create_directory(patched);
    for (const std::string &jar : split(jars("akka-actor"), ':'))
        if (contains(jar, "/akka-actor_"))
            output_of({jdk_home(17) + "/bin/jar", "xf", jar, "akka"}, {patched});
    rename_in_classes(patched, "systemInvoke", "systemHandle");
    Args dinner = {java(), "-cp",
                   class_path({patched, program("philosophers"), jars("akka-actor")}),
                   "philosophers.Dinner"};
    ASSERT_TRUE(mentions(run(dinner).out, {"Dinner is over"})) << "the renamed Akka is broken";

    std::string out = folder / "kept.takt";
    write_file(out, "an earlier trace");
    Result refused = run(Args{takt_command(), "record", "--seed", "1", "-o", out, "--"} + dinner);
    EXPECT_EQ(refused.status, status_misused) << refused;
    EXPECT_TRUE(mentions(refused.err, {"ActorCell", "systemInvoke"}));
    EXPECT_EQ(read_file(out), "an earlier trace");
}

} // namespace
} // namespace takt::test
