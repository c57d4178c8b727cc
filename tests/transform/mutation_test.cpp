/* Seeded damage to real classes. The sanitizers make the most of these. */
#include <gtest/gtest.h>
#include <random>

#include "tests/support/setup.h"
#include "tests/transform/made_class.h"
#include "tests/transform/rewriting.h"

extern "C" {
#include "tests/transform/broad_plan.h"
#include "tests/transform/rewrite_property.h"
}

namespace takt::test {
namespace {

class Mutation : public testing::Test {
  protected:
    rewrite_verdict verdict_on(const std::string &bytes) const {
        std::vector<uint8_t> exact(bytes.begin(), bytes.end());
        return rewrite_twice({exact.data(), exact.size()}, hooks_.get());
    }

  private:
    HookSet hooks_ = {broad_hooks_new(), takt_hook_set_free};
};

TEST_F(Mutation, EveryCutOfAClassIsRefused) {
    std::string whole = subject("Described");
    ASSERT_EQ(verdict_on(whole), REWRITE_ACCEPTED);
    for (size_t size = 0; size < whole.size(); size++)
        ASSERT_EQ(verdict_on(whole.substr(0, size)), REWRITE_REFUSED) << size;
}

TEST_F(Mutation, ADamagedClassIsRefusedOrComesOutReadable) {
    std::vector<std::string> classes = {random_class(1, 49, 4, true).bytes(),
                                        random_class(2, 52, 4, true).bytes()};
    for (const std::string &name : subject_names())
        classes.push_back(subject(name));
    int rounds = by_tier(3'000, 8'000, 200'000);
    int accepted = 0;
    for (int seed = 0; seed < rounds; seed++) {
        std::minstd_rand random(seed + 1);
        std::string bytes = classes[seed % classes.size()];
        for (int hits = 1 + seed % 3; hits; hits--) {
            char &byte = bytes[random() % bytes.size()];
            byte = static_cast<char>(random() % 2 ? random() : byte + random() % 5 - 2);
        }
        rewrite_verdict verdict = verdict_on(bytes);
        ASSERT_NE(verdict, REWRITE_BROKE_THE_CLASS) << "seed " << seed;
        accepted += verdict == REWRITE_ACCEPTED;
    }
    EXPECT_GT(accepted, rounds / 4);
    EXPECT_LT(accepted, rounds * 9 / 10);
}

} // namespace
} // namespace takt::test
