#include <gtest/gtest.h>
#include <random>

#include "tests/base/errors.h"

extern "C" {
#include "base/source_spelling.h"
}

namespace takt::test {
namespace {

TEST(SourceName, UndoesWhatTheCompilersDid) {
    const std::pair<const char *, const char *> cases[] = {
        {"shop.Cart.add", "shop.Cart.add"},
        {"shop.Cart$.main", "shop.Cart.main"},
        {"shop.Cart$Line$.apply", "shop.Cart.Line.apply"},
        {"shop.Cart$1.run", "shop.Cart.(anonymous).run"},
        {"shop.Cart$$anon$12.run", "shop.Cart.(anonymous).run"},
        {"shop.Cart.lambda$total$0", "shop.Cart.total (lambda)"},
        {"shop.Cart.$anonfun$total$2$adapted", "shop.Cart.total (lambda)"},
        {"shop.Cart.total$$anonfun$1$$anonfun$2", "shop.Cart.total (lambda)"},
        {"shop.Cart$$anonfun$receive$1.applyOrElse", "shop.Cart.receive (cases)"},
        {"shop.Cart$$anonfun$shop$Cart$$open$1.isDefinedAt", "shop.Cart.open (case test)"},
        {"shop.Cart.shop$Cart$$close", "shop.Cart.close"},
        {"shop.Cart.loop$3", "shop.Cart.loop"},
        {"shop.Cart.prices$lzycompute", "shop.Cart.prices (lazy)"},
        {"shop.Cart.copy$default$2", "shop.Cart.copy (default argument)"},
        {"shop.Cart.size_$eq", "shop.Cart.size_="},
        {"shop.Cart.shop$Base$_setter_$size_$eq", "shop.Cart.size_="},
        {"shop.Cart.shop$Base$$super$close", "shop.Cart.super.close"},
        {"shop.Base.$init$", "shop.Base.<init>"},
        {"shop.Base.close$", "shop.Base.close"},
        {"shop.Cart$equal$.apply", "shop.Cart.equal.apply"},
        {"scala.Tuple2$mcII$sp.swap$mcII$sp", "scala.Tuple2.swap"},
        {"scala.ArrowAssoc$.$minus$greater$extension", "scala.ArrowAssoc.->"},
        {"scala.$colon$colon.$plus$plus", "scala.::.++"},
        {"akka.ActorRef.$anonfun$$bang$1", "akka.ActorRef.! (lambda)"},
        {"actor:shop.Cart$Line$", "actor:shop.Cart.Line"},
        {"thread:a.b$1", "thread:a.b$1"},
        {"/user/a.b/$a", "/user/a.b/$a"},
        {"libshop.so+0x1f", "libshop.so+0x1f"},
    };
    for (auto [name, source] : cases)
        EXPECT_EQ(appended(takt_source_frame_name, name), source);
}

TEST(SourceName, AnyMixOfMarksGivesAName) {
    const char *const parts[] = {"$",         "$$",          ".",        "a",      "1",
                                 "$anonfun$", "$anon$",      "$mc",      "$sp",    "$plus",
                                 "$eq",       "applyOrElse", "$adapted", "$Lambda"};
    std::mt19937 random(5);
    for (int round = 0; round < 50000; round++) {
        std::string name = "Z";
        for (size_t left = random() % 8; left > 0; left--)
            name += parts[random() % std::size(parts)];
        ASSERT_EQ(appended(takt_source_frame_name, name).substr(0, 1), "Z") << name;
    }
}

} // namespace
} // namespace takt::test
