/* The barrier on all threads, against a thread that has none of its own. */
#include <atomic>
#include <gtest/gtest.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <thread>

extern "C" {
#include "base/os.h"
}

namespace {

constexpr auto RELAXED = std::memory_order_relaxed;

/* Each of two threads writes its own counter and then reads the other's. Returns in how many rounds
 * both missed the other's write, which a barrier rules out. */
size_t rounds_that_both_missed(uint64_t rounds) {
    alignas(64) std::atomic<uint64_t> lap{0};
    alignas(64) std::atomic<uint64_t> round{0};
    std::vector<uint64_t> last_lap_before(rounds + 1), lap_seen_after(rounds + 1);
    std::thread other([&] {
        /* Writes that miss the cache keep the counter's waiting behind them. */
        std::vector<char> far(size_t{64} << 20, 1);
        for (uint64_t now = 1, known = 0; known < rounds; now++) {
            static_cast<volatile char &>(far[now * 1000003 * 64 % far.size()]) = 0;
            lap.store(now, RELAXED);
            std::atomic_signal_fence(std::memory_order_seq_cst);
            for (uint64_t seen = round.load(RELAXED); known < seen;)
                last_lap_before[++known] = now - 1;
        }
    });
    for (uint64_t now = 1; now <= rounds; now++) {
        /* A round says nothing unless the other is running. */
        for (uint64_t before = lap.load(RELAXED); lap.load(RELAXED) == before;)
            std::this_thread::yield();
        round.store(now, RELAXED);
        takt_fence_all_threads();
        lap_seen_after[now] = lap.load(RELAXED);
    }
    other.join();
    size_t missed = 0;
    for (uint64_t now = 1; now <= rounds; now++)
        missed += lap_seen_after[now] < last_lap_before[now];
    return missed;
}

/* For the calling thread, and those that it starts. */
bool refuse_membarrier() {
    sock_filter rules[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                           BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_membarrier, 0, 1),
                           BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
                           BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    sock_fprog filter{std::size(rules), rules};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

void without_membarrier(void (*test)()) {
    std::thread([=] {
        if (!refuse_membarrier())
            GTEST_SKIP() << "system calls cannot be filtered here";
        test();
    }).join();
}

TEST(Fence, OrdersAWriteBeforeAReadOnAnotherThread) {
    EXPECT_EQ(rounds_that_both_missed(300), 0u);
}

TEST(Fence, DoesSoWhereMembarrierIsRefused) {
    without_membarrier([] { EXPECT_EQ(rounds_that_both_missed(100), 0u); });
}

TEST(Fence, LeavesTheCallerOnTheCoresThatItHad) {
    without_membarrier([] {
        cpu_set_t before{}, after{};
        ASSERT_EQ(sched_getaffinity(0, sizeof after, &after), 0);
        /* The first alone, which is not where a tour of them ends. */
        for (size_t core = 0; !CPU_COUNT(&before); core++)
            if (CPU_ISSET(core, &after))
                CPU_SET(core, &before);
        ASSERT_EQ(sched_setaffinity(0, sizeof before, &before), 0);
        takt_fence_all_threads();
        ASSERT_EQ(sched_getaffinity(0, sizeof after, &after), 0);
        EXPECT_TRUE(CPU_EQUAL(&before, &after));
    });
}

} // namespace
