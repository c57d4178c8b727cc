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

} // namespace
