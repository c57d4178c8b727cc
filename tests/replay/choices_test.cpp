/* The choice set against a list in order of arrival. */
#include <gtest/gtest.h>

#include <list>
#include <random>
#include <set>

extern "C" {
#include "replay/choices.h"
}

namespace {

std::multiset<takt_choice *> members(const takt_choices &choices) {
    std::multiset<takt_choice *> found;
    for (size_t index = 0; index < takt_choices_count(&choices); index++)
        found.insert(takt_choices_at(&choices, index));
    return found;
}

TEST(Choices, HoldsWhatIsOnOfferAndKnowsItsOldestAfterAnyChanges) {
    std::mt19937 random(1);
    std::vector<takt_choice> all(12);
    std::list<takt_choice *> model;
    takt_choices choices = {};
    for (uint64_t change = 0; change < 20000 && !HasFailure(); change++) {
        takt_choice *choice = &all[random() % all.size()];
        /* Also withdraws some that are not on offer. */
        if (choice->set || random() % 4 == 0) {
            takt_choice_withdraw(choice);
            model.remove(choice);
        } else {
            EXPECT_TRUE(takt_choices_add(&choices, choice, change));
            model.push_back(choice);
        }
        EXPECT_EQ(choices.oldest, model.empty() ? nullptr : model.front());
        EXPECT_EQ(members(choices), std::multiset<takt_choice *>(model.begin(), model.end()));
    }
    takt_choices_free(&choices);
}

TEST(Choices, FindTheHighestAndTheNextOfARankAfterAnyChanges) {
    std::mt19937 random(2);
    std::vector<takt_choice> all(70);
    takt_choices choices = {};
    for (uint64_t change = 0; change < 5000 && !HasFailure(); change++) {
        takt_choice *choice = &all[random() % all.size()];
        if (random() % 2)
            takt_choice_weigh(choice, 1 + random() % 9);
        else if (choice->set)
            takt_choice_withdraw(choice);
        else
            ASSERT_TRUE(takt_choices_add(&choices, choice, change));
        if (change % 5)
            continue;
        ASSERT_TRUE(takt_choices_keep_ranks(&choices));
        uint64_t rank = 1 + random() % 9, highest = 0;
        size_t from = random() % all.size();
        takt_choice *next = nullptr;
        for (size_t index = takt_choices_count(&choices); index-- > 0;) {
            takt_choice *member = takt_choices_at(&choices, index);
            highest = std::max(highest, takt_choice_rank(member));
            next = index >= from && takt_choice_rank(member) >= rank ? member : next;
        }
        EXPECT_EQ(takt_choices_highest(&choices), highest);
        EXPECT_EQ(takt_choices_find(&choices, from, rank), next);
    }
    takt_choices_free(&choices);
}

} // namespace
