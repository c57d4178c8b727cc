#include <gtest/gtest.h>
#include <map>
#include <random>

#include "tests/base/errors.h"

extern "C" {
#include "base/glob.h"
#include "base/numbering.h"
#include "base/random.h"
}

namespace takt::test {
namespace {

TEST(Numbering, AgreesWithAMapThroughGrowthAndClearing) {
    std::mt19937_64 random(3);
    takt_numbering numbering{};
    for (int round = 0; round < 3; round++) {
        std::map<uint64_t, uint32_t> expected;
        for (int i = 0; i < 20000; i++) {
            uint64_t key = (random() % 5000) << (round * 24);
            uint32_t known = expected.count(key) ? expected[key] : 0;
            ASSERT_EQ(takt_numbering_find(&numbering, key), known);
            uint32_t number = expected.emplace(key, expected.size() + 1).first->second;
            ASSERT_EQ(takt_numbering_add(&numbering, key), number);
        }
        takt_numbering_clear(&numbering);
    }
    takt_numbering_free(&numbering);
}

TEST(Numbering, TextsWhoseHashesCollideStayApart) {
    takt_text_numbering texts{};
    ASSERT_EQ(takt_text_numbering_add(&texts, "a", 1), 1U);
    takt_numbering_clear(&texts.hashes);
    takt_numbering_add(&texts.hashes, takt_hash_text("b", 1)); /* "a" now has the hash of "b" */
    EXPECT_EQ(takt_text_numbering_add(&texts, "b", 1), 2U);
    EXPECT_EQ(takt_text_numbering_add(&texts, "b", 1), 2U);
    EXPECT_STREQ(reinterpret_cast<const char *>(takt_text_numbering_at(&texts, 2).data), "b");
    takt_text_numbering_free(&texts);
}

TEST(Buffer, StaysFailedAfterASizeThatCannotBe) {
    takt_buffer buffer{};
    takt_buffer_printf(&buffer, "%d%s", 4, "2");
    EXPECT_STREQ(takt_buffer_text(&buffer), "42");
    EXPECT_EQ(takt_buffer_extend(&buffer, SIZE_MAX), nullptr);
    takt_buffer_append_text(&buffer, "more");
    EXPECT_TRUE(buffer.failed);
    EXPECT_STREQ(takt_buffer_text(&buffer), "");
    takt_buffer_free(&buffer);
}

TEST(Arena, GivesZeroedAlignedMemoryAndRefusesAnOverflow) {
    takt_arena arena{};
    for (size_t size : {1, 3, 100000, 17, 5000000}) {
        auto *bytes = static_cast<char *>(takt_arena_alloc(&arena, size, 1));
        EXPECT_EQ(reinterpret_cast<uintptr_t>(bytes) % alignof(max_align_t), 0U);
        EXPECT_EQ(std::string(bytes, size), std::string(size, 0));
        std::fill_n(bytes, size, 1);
    }
    EXPECT_EQ(takt_arena_alloc(&arena, SIZE_MAX / 2, 4), nullptr);
    takt_arena_free(&arena);
}

TEST(Error, WrappingAddsContextAndKeepsSuccess) {
    EXPECT_EQ(sentence(takt_error_wrap(takt_error_system(ENOENT, "cannot read %s", "a"), "b")),
              "b: cannot read a: No such file or directory");
    EXPECT_EQ(takt_error_wrap(nullptr, "b"), nullptr);
}

TEST(Glob, OnlyStarAndQuestionMarkAreSpecial) {
    auto matches = [](const char *pattern, const std::string &text) {
        return takt_glob_matches(pattern, text.data(), text.size());
    };
    EXPECT_TRUE(matches("a.*$?", "a.b.C$1"));
    EXPECT_TRUE(matches("[I*", "[I"));
    EXPECT_FALSE(matches("a.*.C", "a.b.CD"));
    EXPECT_FALSE(matches("*a*a*a*a*a*a*a*a*a*b", std::string(5000, 'a')));
}

/* Replays derive ids and random numbers from these. The figures are SplitMix64's published ones. */
TEST(Random, IsSplitMix64) {
    takt_random random{1234567};
    EXPECT_EQ(takt_random_next(&random), 6457827717110365317U);
    EXPECT_EQ(takt_random_next(&random), 3203168211198807973U);
}

} // namespace
} // namespace takt::test
