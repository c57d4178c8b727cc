/* The agenda against a sorted map. */
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>

extern "C" {
#include "replay/agenda.h"
}

namespace {

class Agenda : public testing::Test {
  protected:
    void TearDown() override {
        takt_agenda_free(&agenda);
    }

    void add(takt_alarm &alarm, uint64_t deadline_ns) {
        alarm.deadline_ns = deadline_ns;
        ASSERT_TRUE(takt_agenda_add(&agenda, &alarm));
        model.emplace(deadline_ns, &alarm);
    }

    void remove(takt_alarm &alarm) {
        takt_agenda_remove(&agenda, &alarm);
        auto is_it = [&](const auto &entry) { return entry.second == &alarm; };
        auto entry = std::find_if(model.begin(), model.end(), is_it);
        if (entry != model.end())
            model.erase(entry);
    }

    takt_agenda agenda = {};
    /* A multimap keeps equal keys in their order of arrival. */
    std::multimap<uint64_t, takt_alarm *> model;
};

TEST_F(Agenda, GivesTheEarliestAndThenTheOldestAfterAnyChanges) {
    std::mt19937 random(1);
    std::vector<takt_alarm> alarms(64);
    for (int change = 0; change < 50000; change++) {
        takt_alarm &alarm = alarms[random() % alarms.size()];
        if (!alarm.position)
            add(alarm, random() % 16);
        else
            remove(random() % 2 ? alarm : *takt_agenda_first(&agenda));
        ASSERT_EQ(takt_agenda_first(&agenda), model.empty() ? nullptr : model.begin()->second)
            << "after change " << change;
    }
}

TEST_F(Agenda, RemovingAnAlarmThatIsNotSetChangesNothing) {
    takt_alarm kept = {}, gone = {};
    add(gone, 1);
    add(kept, UINT64_MAX);
    remove(gone);
    remove(gone);
    EXPECT_EQ(takt_agenda_first(&agenda), &kept);
    remove(kept);
    EXPECT_EQ(takt_agenda_first(&agenda), nullptr);
}

} // namespace
