#include <gtest/gtest.h>

#include "tests/base/errors.h"

extern "C" {
#include "ipc/masker.h"
}

namespace takt::test {
namespace {

class Masker : public testing::Test {
  protected:
    void mask(const char *glob) {
        takt_masking_begin(false);
        ASSERT_EQ(sentence(takt_masking_add({&glob, 1})), "");
        ASSERT_EQ(sentence(takt_masker_init(&masker, {})), "");
    }

    void TearDown() override {
        takt_masker_free(&masker);
        takt_arena_free(&arena);
        takt_masking_end();
    }

    std::string masked(takt_detail_kind kind, std::string stored) {
        char *text = stored.data();
        takt_masker_apply_to_detail(&masker, kind, &text, &arena);
        return text;
    }

    std::string value(const std::string &stored) {
        const std::string start = "behaviour: idle\nv = ";
        return masked(TAKT_DETAIL_STATE, start + stored).substr(start.size());
    }

    std::string failure(std::string kind, std::string detail) {
        Takt__Pb__Note note{};
        note.type = 1;
        note.kind = kind.data();
        note.detail = detail.data();
        takt_masker_apply_to_note(&masker, &note, &arena);
        return note.detail;
    }

    takt_masker masker{};
    takt_arena arena{};
};

TEST_F(Masker, HidesANamedFieldAtAnyDepth) {
    mask("pin");
    EXPECT_EQ(value(R"-({"a"=[Card[pin=[1, 2], n=3]], "b"=Box(pin = "x\", y)", c = ')')})-"),
              R"({"a"=[Card[pin=***, n=3]], "b"=Box(pin = ***, c = ')')})");
    EXPECT_EQ(masked(TAKT_DETAIL_STATE, "behaviour: a\npin = 1\nstash: [Card[pin=2], ...]"),
              "behaviour: a\npin = ***\nstash: [Card[pin=***], ...]");
}

TEST_F(Masker, LeavesOtherValuesAsTheyAre) {
    mask("pin");
    for (const char *stored :
         {R"("pin = 1, Card[pin=2]")", "List(Actor[/user/pin=a,'b], ... 200 in all)", "()",
          R"(('"', '\'', '\\', ',', ' '))", "Some(<closure in pin>)", "Optional[1 to 5 by 1]"})
        EXPECT_EQ(value(stored), stored);
}

TEST_F(Masker, WithNoShapeHidesWhateverAMaskMightCover) {
    mask("Card.pin");
    EXPECT_EQ(value(R"(List(Card("ann", 1), Gold[pin=2, n=3]))"),
              "List(Card(***, ***), Gold[pin=***, n=3])");
    EXPECT_EQ(masked(TAKT_DETAIL_CONTENTS, "Card(\"ann\", 1)\nowner = \"ann\"\npin = 1"),
              "Card(\"ann\", ***)\nowner = \"ann\"\npin = ***");
    EXPECT_EQ(
        masked(TAKT_DETAIL_CONTENTS, "Info(\"a\", \"b\")\nlogSource = \"a\"\nmessage = \"b\""),
        "Info(***, ***)\nlogSource = ***\nmessage = ***");
    takt_masker_add_class(&masker, "store.Commands$Set");
    EXPECT_EQ(value("Set(1, 2)"), "Set(***, ***)");
}

TEST_F(Masker, AShapeTellsPlacesAndClassesApart) {
    mask("bank.Card.pin");
    takt_masker_add_shape(&masker, "Gold\nbank.Gold;bank.Card;\nowner;pin;");
    takt_masker_add_shape(&masker, "Map\nchart.Map;\npin;");
    EXPECT_EQ(value(R"(List(Gold("ann", 1), Map[pin=2]))"),
              R"(List(Gold("ann", ***), Map[pin=2]))");
}

TEST_F(Masker, HidesAValueThatMakesNoSense) {
    mask("pin");
    for (const std::string &stored :
         {std::string("Card[pin=\"12"), std::string("a) Card[pin=1]"), std::string(100000, '[')})
        EXPECT_EQ(value(stored), "***");
}

TEST_F(Masker, KeepsTheClassAndPlaceOfAFailure) {
    mask("pin");
    EXPECT_EQ(failure("exception", "a.Bad: 1 in 2\n3 in thread main"), "a.Bad: *** in thread main");
    EXPECT_EQ(failure("exception", "a.Bad in thread b: c"), "a.Bad in thread b: c");
    EXPECT_EQ(failure("test", "pays: a.Bad: 1: 2"), "pays: a.Bad: ***");
    EXPECT_EQ(failure("hang", "nothing can run: main waits"), "nothing can run: main waits");
    EXPECT_EQ(failure("of a later takt", "a: 1"), "a: ***");
}

} // namespace
} // namespace takt::test
