#include <gtest/gtest.h>
#include <map>
#include <random>

extern "C" {
#include "ipc/effect_map.h"
}

namespace {

struct record {
    takt_effect_id id;
    uint64_t value;
};

using model = std::map<std::pair<takt_id, uint64_t>, uint64_t>;

struct EffectMap : testing::Test {
    takt_effect_map map{};

    ~EffectMap() override {
        takt_effect_map_free(&map);
    }

    record &add(takt_id sender, uint64_t ordinal) {
        return *static_cast<record *>(takt_effect_map_add(&map, {sender, ordinal}, sizeof(record)));
    }
};

model contents_of(const takt_effect_map &map) {
    model found;
    for (uint32_t number = 1; number <= map.count; number++) {
        const auto *each = static_cast<const record *>(takt_effect_map_at(&map, number));
        EXPECT_EQ(takt_effect_map_find(&map, each->id), each);
        found[{each->id.sender, each->id.ordinal}] = each->value;
    }
    EXPECT_EQ(found.size(), map.count);
    return found;
}

bool is_odd(void *, void *each) {
    return static_cast<record *>(each)->value % 2;
}

TEST_F(EffectMap, AZeroedOneIsEmpty) {
    record taken{{}, 7};
    EXPECT_EQ(takt_effect_map_find(&map, {1, 1}), nullptr);
    EXPECT_FALSE(takt_effect_map_take(&map, {0, 0}, &taken));
    EXPECT_EQ(taken.value, 7u);
    takt_effect_map_sweep(&map, is_odd, nullptr);
    EXPECT_EQ(takt_effect_map_size(&map), 0u);
}

TEST_F(EffectMap, NumbersEffectsInTheOrderOfTheirMaking) {
    for (uint32_t i = 0; i < 1000; i++)
        add(i % 7, i / 7);
    for (uint32_t i = 0; i < 1000; i++)
        ASSERT_EQ(takt_effect_map_number(&map, {i % 7, i / 7}), i + 1);
    EXPECT_EQ(takt_effect_map_number(&map, {7, 0}), 0u);
}

TEST_F(EffectMap, GrowsOnlyForANewEffect) {
    do
        add(1, map.count).value = 5;
    while (!takt_effect_map_is_full(&map));
    size_t size = takt_effect_map_size(&map);
    EXPECT_EQ(add(1, 0).value, 5u);
    EXPECT_EQ(takt_effect_map_size(&map), size);
    EXPECT_EQ(add(2, 0).value, 0u);
    EXPECT_GT(takt_effect_map_size(&map), size);
}

TEST_F(EffectMap, ASweepAsksOnceAboutEachAndGivesMemoryBack) {
    add(1, 0).value = 1;
    size_t least = takt_effect_map_size(&map);
    for (uint64_t ordinal = 1; ordinal < 10000; ordinal++)
        add(1, ordinal);
    size_t asked = 0;
    auto keeps = [](void *count, void *each) {
        ++*static_cast<size_t *>(count);
        return is_odd(nullptr, each);
    };
    takt_effect_map_sweep(&map, keeps, &asked);
    EXPECT_EQ(asked, 10000u);
    EXPECT_EQ(contents_of(map), (model{{{1, 0}, 1}}));
    EXPECT_EQ(takt_effect_map_size(&map), least);
}

TEST_F(EffectMap, ACopyReplacesWhatWasThereAndStandsAlone) {
    takt_effect_map copy{};
    takt_effect_map_add(&copy, {9, 9}, sizeof(record));
    add(1, 2).value = 3;
    ASSERT_TRUE(takt_effect_map_copy(&copy, &map));
    add(1, 2).value = 4;
    EXPECT_EQ(contents_of(copy), (model{{{1, 2}, 3}}));
    takt_effect_map_free(&map);
    ASSERT_TRUE(takt_effect_map_copy(&copy, &map));
    EXPECT_EQ(contents_of(copy), model{});
    takt_effect_map_free(&copy);
}

TEST_F(EffectMap, AgreesWithAnOrderedMapOverRandomChanges) {
    std::mt19937_64 random(1);
    /* Few ordinals keep the table small, where searches wrap around its end. */
    for (uint64_t ordinals : {9u, 18u, 500u}) {
        model expected;
        takt_effect_map_free(&map);
        for (int change = 1; change <= 50000; change++) {
            takt_effect_id id{random() % 5, random() % ordinals};
            std::pair key{id.sender, id.ordinal};
            record taken{};
            if (random() % 2) {
                record &added = add(id.sender, id.ordinal);
                ASSERT_EQ(added.value, expected[key]);
                added.value = expected[key] = random();
            } else {
                ASSERT_EQ(takt_effect_map_take(&map, id, &taken), expected.count(key) == 1);
                ASSERT_EQ(taken.value, expected[key]);
                expected.erase(key);
            }
            if (change % 5000)
                continue;
            ASSERT_EQ(contents_of(map), expected);
            takt_effect_map_sweep(&map, is_odd, nullptr);
            for (auto each = expected.begin(); each != expected.end();)
                each = each->second % 2 ? std::next(each) : expected.erase(each);
            ASSERT_EQ(contents_of(map), expected);
        }
    }
}

} // namespace
