#include <csignal>
#include <filesystem>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <thread>
#include <unistd.h>

#include "tests/ipc/made_trace.h"
#include "tests/support/files.h"

extern "C" {
#include "ipc/verdict.h"
}

namespace takt::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::MatchesRegex;
using testing::ThrowsMessage;

class TraceFile : public testing::Test {
  protected:
    void TearDown() override {
        unsetenv(TAKT_VERDICT_VARIABLE);
    }

    std::set<std::string> names() const {
        std::set<std::string> found;
        for (const auto &entry : std::filesystem::directory_iterator(folder.path()))
            found.insert(entry.path().filename());
        return found;
    }

    static uint64_t seed_of(const std::string &trace) {
        return takt_trace_reader_summary(open_trace(trace).get())->options.seed;
    }

    void run_under_a_command() {
        write_file(verdicts, "");
        setenv(TAKT_VERDICT_VARIABLE, verdicts.c_str(), 1);
    }

    TempFolder folder;
    TempFolder elsewhere;
    std::string path = folder / "a.takt";
    std::string verdicts = elsewhere / "verdicts";
};

TEST_F(TraceFile, ReplacesOutOnlyOnceThereIsSomethingToPutThere) {
    std::string old = read_file(MadeTrace(path).finish());
    {
        MadeTrace trace(path);
        trace.name("Ping");
        takt_trace_writer_flush(trace.writer());
        EXPECT_EQ(takt_trace_writer_path(trace.writer()), nullptr);
    }
    EXPECT_EQ(read_file(path), old);
    EXPECT_THAT(names(), ElementsAre("a.takt"));
}

TEST_F(TraceFile, WhatWasFlushedIsAtOutWithoutAnEnd) {
    MadeTrace trace(path);
    trace.turns(trace.actor("/user/a", "A"), "Ping", 3, 10);
    takt_trace_writer_flush(trace.writer());
    Reader reader = open_trace(path);
    const takt_trace_summary *run = takt_trace_reader_summary(reader.get());
    EXPECT_FALSE(run->complete);
    EXPECT_EQ(run->step_turns, 3U);
    EXPECT_EQ(run->bytecodes, 30U);
}

TEST_F(TraceFile, AnUnwritableOutIsFoundAtOpen) {
    write_file(path, "");
    for (const std::string &out : {folder / "none/a.takt", path + "/a.takt"})
        EXPECT_THAT([&] { MadeTrace trace(out); },
                    ThrowsMessage<std::exception>(HasSubstr("cannot write the trace " + out)));
}

TEST_F(TraceFile, AReplayNeverWritesOverItsInputUnderAnyName) {
    MadeTrace(path).finish();
    std::filesystem::create_hard_link(path, folder / "hard");
    std::filesystem::create_symlink(path, folder / "soft");
    for (const std::string &out : {path, folder / "./a.takt", folder / "hard", folder / "soft"})
        EXPECT_THAT([&] { MadeTrace trace(out, "replay=" + path); },
                    ThrowsMessage<std::exception>(HasSubstr("never writes over its input")));

    run_under_a_command();
    std::string input = MadeTrace(folder / "", "seed=1").finish();
    run_under_a_command();
    EXPECT_EQ(MadeTrace(folder / "", "replay=" + input).finish(), folder / "shop.Main.2.takt");
}

TEST_F(TraceFile, FourRunsAtOnceLeaveFourTraces) {
    std::vector<std::thread> runs;
    for (const char *options : {"seed=1", "seed=2", "seed=3", "seed=4"})
        runs.emplace_back([this, options] { MadeTrace(path, options).finish(); });
    for (std::thread &run : runs)
        run.join();
    ASSERT_THAT(names(), ElementsAre("a.2.takt", "a.3.takt", "a.4.takt", "a.takt"));
    std::set<uint64_t> seeds;
    for (const std::string &name : names())
        seeds.insert(seed_of(folder / name));
    EXPECT_THAT(seeds, ElementsAre(1, 2, 3, 4));
}

TEST_F(TraceFile, ARunThatIsStillWritingKeepsItsName) {
    MadeTrace first(path, "seed=1");
    first.turns(1, "Ping", 1, 1);
    takt_trace_writer_flush(first.writer());
    EXPECT_EQ(MadeTrace(path, "seed=2").finish(), folder / "a.2.takt");
    EXPECT_EQ(seed_of(first.finish()), 1U);
}

TEST_F(TraceFile, WithNoCommandAnOlderTraceMovesAside) {
    MadeTrace(path, "seed=1").finish();
    MadeTrace(path, "seed=2").finish();
    EXPECT_EQ(seed_of(path), 2U);
    EXPECT_EQ(seed_of(folder / "a.2.takt"), 1U);
}

TEST_F(TraceFile, ACommandReplacesOldTracesAndNumbersItsOwn) {
    MadeTrace(path, "seed=1").finish();
    write_file(folder / "a.2.takt", "not a trace");
    run_under_a_command();
    EXPECT_EQ(MadeTrace(path, "seed=2").finish(), path);
    EXPECT_EQ(MadeTrace(path, "seed=3").finish(), folder / "a.3.takt");
    EXPECT_EQ(seed_of(path), 2U);
    EXPECT_EQ(read_file(folder / "a.2.takt"), "not a trace");
}

TEST_F(TraceFile, AWindowUnderTheDefaultNameIsNeverReplaced) {
    std::string out = folder / "run.takt";
    MadeTrace(out, "window=1s").finish();
    std::string window = read_file(out);
    run_under_a_command();
    EXPECT_EQ(MadeTrace(out, "seed=2").finish(), out);
    EXPECT_EQ(MadeTrace(out, "seed=3").finish(), folder / "run.3.takt");
    EXPECT_EQ(read_file(folder / "run.2.takt"), window);
}

TEST_F(TraceFile, AFileOfAnotherKindThatAppearsDuringTheRunStays) {
    MadeTrace trace(folder / "a.txt");
    write_file(folder / "a.txt", "notes");
    EXPECT_EQ(trace.finish(), folder / "a.2.txt");
    EXPECT_EQ(read_file(folder / "a.txt"), "notes");
}

TEST_F(TraceFile, ATraceWhoseStartIsDestroyedMovesAside) {
    const std::string zeros(4096, 0);
    write_file(path, zeros);
    run_under_a_command();
    EXPECT_EQ(MadeTrace(path).finish(), path);
    EXPECT_EQ(read_file(folder / "a.2.takt"), zeros);
}

TEST_F(TraceFile, FillsInProcessHostAndTime) {
    char host[256] = "";
    gethostname(host, sizeof host);
    EXPECT_THAT(
        MadeTrace(folder / "%p_%h_%t_%%p%2F").finish(),
        MatchesRegex(".*/" + std::to_string(getpid()) + "_" + host + "_[0-9]{8}-[0-9]{6}_%p%2F"));
}

TEST_F(TraceFile, AFullDiskEndsTheWritingAndLeavesACutTrace) {
    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    rlimit small{8000, before.rlim_max};
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    MadeTrace trace(path);
    for (takt_id actor = 1; actor < 5000; actor++)
        trace.turns(trace.actor(std::to_string(actor), "A"), "Ping", 2, 1);
    EXPECT_TRUE(takt_trace_writer_failed(trace.writer()));
    EXPECT_THAT([&] { trace.finish(); },
                ThrowsMessage<std::exception>(HasSubstr("cannot write the trace " + path)));
    setrlimit(RLIMIT_FSIZE, &before);

    Reader reader = open_trace(path);
    EXPECT_FALSE(takt_trace_reader_summary(reader.get())->complete);
    EXPECT_GT(takt_trace_reader_summary(reader.get())->step_turns, 0U);
}

TEST_F(TraceFile, VerdictsTellAFinishedRunFromAKilledOne) {
    takt_verdict verdict{};
    verdict.outcome = TAKT_OUTCOME_DIVERGED;
    verdict.sentence = "turn 9\ndiffers";
    EXPECT_FALSE(takt_verdict_end(&verdict)) << "nobody is listening";

    run_under_a_command();
    takt_verdict_begin();
    EXPECT_TRUE(takt_verdict_end(&verdict));
    takt_verdict_begin();
    MadeTrace(path).finish();

    takt_arena arena{};
    takt_verdict *read = nullptr;
    size_t count = 0;
    ASSERT_EQ(sentence(takt_verdicts_read(verdicts.c_str(), &arena, &read, &count)), "");
    ASSERT_EQ(count, 2U);
    EXPECT_EQ(read[0].outcome, TAKT_OUTCOME_DIVERGED);
    EXPECT_STREQ(read[0].sentence, verdict.sentence);
    EXPECT_EQ(read[1].outcome, TAKT_OUTCOME_UNFINISHED);
    EXPECT_EQ(read[1].trace, path);
    EXPECT_EQ(read[1].pid, getpid());
    takt_arena_free(&arena);
}

} // namespace
} // namespace takt::test
