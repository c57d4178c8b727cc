/* Every command that reads a trace, on one that is cut or damaged. They run in this process, so
 * that the sanitizers see them. */
#include <filesystem>
#include <gmock/gmock.h>
#include <unistd.h>

#include "tests/faults/small_run.h"
#include "tests/support/files.h"
#include "tests/support/process.h"
#include "tests/support/setup.h"

extern "C" {
#include "cli/dispatch.h"
#include "ipc/block.h"
}

namespace takt::test {
namespace {

constexpr unsigned patience_seconds = 10;

class Harm : public testing::TestWithParam<const char *> {
  protected:
    void SetUp() override {
        MadeTrace trace(path, GetParam());
        write_small_run(trace.writer());
        whole = read_file(trace.finish());
        for (size_t at = TAKT_TRACE_START_SIZE; at + TAKT_BLOCK_FRAME_SIZE < whole.size();) {
            blocks.push_back(at);
            at += TAKT_BLOCK_FRAME_SIZE +
                  takt_get_number(reinterpret_cast<const uint8_t *>(whole.data()) + at + 12, 4);
        }
    }

    static Result takt(Args words) {
        std::vector<char *> pointers;
        for (std::string &word : words)
            pointers.push_back(word.data());
        pointers.push_back(nullptr);
        Result result;
        result.command = testing::PrintToString(words);
        testing::internal::CaptureStdout();
        testing::internal::CaptureStderr();
        alarm(patience_seconds);
        result.status = takt_dispatch(pointers.data());
        alarm(0);
        result.err = testing::internal::GetCapturedStderr();
        result.out = testing::internal::GetCapturedStdout();
        return result;
    }

    void read_with_every_command(const std::string &bytes, size_t harm_at) {
        SCOPED_TRACE("harmed at " + std::to_string(harm_at));
        std::filesystem::remove(path);
        write_file(path, bytes);
        bool has_header = harm_at >= blocks.at(1);
        Result info = takt({"info", path});
        EXPECT_EQ(info.status, has_header ? 0 : 125) << info;
        EXPECT_THAT(info.out + info.err, testing::HasSubstr(has_header ? "not complete" : path));
        const std::string out = folder / "out";
        for (const Args &words : std::vector<Args>{{"report", path},
                                                   {"report", path, "--format=json"},
                                                   {"report", path, "--format=html"},
                                                   {"report", path, "--format=pprof", "-o", out},
                                                   {"diff", path, path, "--force"},
                                                   {"why", path},
                                                   {"export", path, "--format=jsonl"},
                                                   {"export", path, "--format=mermaid"},
                                                   {"export", path, "--format=perfetto", "-o", out},
                                                   {"export", path, "--format=sqlite", "-o", out},
                                                   {"merge", path, "-o", out},
                                                   {"view", path, "-o", out},
                                                   {"debug", path, "--batch", "-ex", "goto end",
                                                    "-ex", "actors", "-ex", "history"}}) {
            std::filesystem::remove(out);
            Result result = takt(words);
            /* With the last block alone at fault, all that the command needs is there. */
            EXPECT_TRUE(harm_at >= blocks.back() ? result.status <= 1
                                                 : result.status <= 1 || !result.err.empty())
                << result;
        }
    }

    TempFolder folder;
    const std::string path = folder / "run.takt";
    std::string whole;
    std::vector<size_t> blocks;
};

TEST_P(Harm, ACutTraceGivesWhatIsWholeAndSaysSo) {
    for (size_t size = 0; size < whole.size() && !HasFailure(); size++)
        if (tier() == Tier::full || std::count(blocks.begin(), blocks.end(), size))
            read_with_every_command(whole.substr(0, size), size);
}

TEST_P(Harm, SoDoesOneWithADamagedBlock) {
    ASSERT_GT(blocks.size(), 8U);
    for (size_t start : blocks) {
        std::string bytes = whole;
        bytes[start + TAKT_BLOCK_FRAME_SIZE] ^= 0x55;
        read_with_every_command(bytes, start);
    }
}

INSTANTIATE_TEST_SUITE_P(Traces, Harm, testing::Values("seed=1,profile,state", "record,profile"));

} // namespace
} // namespace takt::test
