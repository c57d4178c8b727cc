#include <gmock/gmock.h>

#include "tests/analysis/loaded.h"

extern "C" {
#include "analysis/diff/diff.h"
}

namespace takt::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/* A cart that costs `add` in its own code and 100,000 in a library, beside a more expensive stock.
 */
struct Shop {
    uint64_t add = 100000;
    uint64_t extra = 0; /* in a method that is otherwise absent */
    uint64_t turns = 10;
    std::string options = "seed=1,exact";
    const char *jdk = "VM 17";
    std::string cart = "shop.Cart";
    bool has_uncounted = false;
};

class Diff : public testing::Test {
  protected:
    std::string make(const Shop &shop) {
        MadeTrace trace(folder / std::to_string(made++), shop.options, shop.jdk);
        uint64_t interval = contains(shop.options, "exact") ? UINT64_MAX : 100;
        auto weigh = [&](const std::string &stack, uint64_t cost) {
            trace.weigh(stack, cost * shop.turns, cost * shop.turns / interval);
        };
        trace.turns(trace.actor("/user/cart", shop.cart), "shop.Add", shop.turns,
                    shop.add + shop.extra + 100000);
        trace.turns(trace.actor("/user/stock", "shop.Stock"), "shop.Count", shop.turns, 2000000);
        weigh("actor:" + shop.cart + ";shop.Cart.add", shop.add);
        weigh("actor:" + shop.cart + ";shop.Cart.add;scala.List.map", 100000);
        weigh("actor:" + shop.cart + ";shop.Cart.add;shop.Cart.audit;java.String.format",
              shop.extra);
        weigh("actor:shop.Stock;shop.Stock.count", 2000000);
        takt_note cause{TAKT_NOTE_UNCONTROLLED, "uncounted", "shop.Cart.huge", 0, "", false, 0, 0};
        if (shop.has_uncounted)
            takt_trace_writer_note(trace.writer(), &cause);
        return trace.finish();
    }

    /* A made trace has cost model 1. */
    std::string save_as_model(const std::string &trace, int model) {
        std::string saved = written(takt_report_json, std::make_unique<Loaded>(trace).get());
        std::string path = folder / (std::to_string(made++) + ".json");
        write_file(path, saved.replace(saved.find("model\": 1") + 8, 1, std::to_string(model)));
        return path;
    }

    /* The result in one format, or the error. */
    std::string compare(const std::string &old_path, const std::string &new_path,
                        void (*write)(const takt_diff *, takt_output *) = takt_diff_json) {
        Loaded old_profile(old_path);
        Loaded new_profile(new_path);
        settings.only = {only.data(), only.size()};
        takt_diff diff;
        std::string error =
            sentence(takt_diff_compute(&diff, &old_profile, &new_profile, settings));
        std::string result = error.empty() ? written(write, &diff) : error;
        takt_diff_free(&diff);
        return result;
    }

    std::vector<std::string> failures() {
        Json json = Json::parse(compare(make(before), make(after)));
        std::vector<std::string> names;
        for (const Json &change : json["changes"].items())
            if (change["failed"].boolean())
                names.push_back(change["kind"].text() + " " + change["name"].text());
        EXPECT_EQ(json["passed"].boolean(), names.empty());
        return names;
    }

    void sample_both() {
        before.options = after.options = "seed=1,interval=100";
    }

    TempFolder folder;
    int made = 0;
    Shop before, after;
    takt_diff_settings settings{true, 1, false, false, {}};
    std::vector<const char *> only;
};

TEST_F(Diff, OneActorsRegressionFailsThoughTheTotalHidesIt) {
    after.add += 3000;
    EXPECT_THAT(failures(),
                ElementsAre("actor_class shop.Cart", "message shop.Add", "method shop.Cart.add"));
}

TEST_F(Diff, TheLimitItselfPassesAndOneBytecodeMoreFails) {
    sample_both();
    for (auto [limit, growth] : {std::pair{0.0, 0}, {0.07, 140}, {1.0, 2000}}) {
        settings.max_increase = limit;
        after.add = before.add + growth;
        EXPECT_THAT(failures(), IsEmpty()) << limit;
        after.add++;
        EXPECT_THAT(failures(), testing::Contains("actor_class shop.Cart")) << limit;
    }
}

TEST_F(Diff, SampledMethodsAreNeverGated) {
    after.add -= 50000;
    after.extra = 50000;
    EXPECT_THAT(failures(), ElementsAre("method java.String.format"));
    before.options = "seed=1,interval=100";
    EXPECT_THAT(failures(), IsEmpty());
}

TEST_F(Diff, AFailingActorNamesItsOwnMethodNotTheLibraryThatItCalled) {
    sample_both();
    after.extra = 3000;
    EXPECT_THAT(
        compare(make(before), make(after), takt_diff_text),
        HasSubstr("  actor class shop.Cart: +1.50%, from 2,000,000 to 2,030,000\n"
                  "    in shop.Cart.audit at Source.scala:10: +30,000 ± 4,801, from samples\n"));
}

TEST_F(Diff, AMethodThatSamplesOnlyHintAtIsCalledUncertain) {
    sample_both();
    settings.max_increase = 0;
    after.extra = 20;
    std::string text = compare(make(before), make(after), takt_diff_text);
    EXPECT_THAT(text, HasSubstr("perhaps in shop.Cart.audit"));
    EXPECT_THAT(text, HasSubstr("--exact runs would"));
}

TEST_F(Diff, ANewClassIsMeasuredAgainstTheOldTotal) {
    after.cart = "shop.Basket";
    EXPECT_THAT(failures(), ElementsAre("actor_class shop.Basket"));
    settings.max_increase = 10;
    EXPECT_THAT(failures(), IsEmpty());
}

TEST_F(Diff, PerTurnForgivesMoreMessagesButNotMoreExpensiveOnes) {
    after.turns = 15;
    EXPECT_THAT(failures(), testing::Contains("total total"));
    settings.per_turn = true;
    settings.max_increase = 0;
    EXPECT_THAT(failures(), IsEmpty());
    after.turns = 5;
    after.add++;
    EXPECT_THAT(failures(), testing::Contains("message shop.Add"));
}

TEST_F(Diff, OnlyNarrowsTheGateAndMustMatchSomething) {
    after.extra = 50000;
    only = {"*.Stock"};
    EXPECT_THAT(failures(), IsEmpty());
    only = {"/user/c*"};
    EXPECT_THAT(failures(), ElementsAre("actor /user/cart"));
    only = {"shop.Cart.add"};
    EXPECT_THAT(failures(), ElementsAre("method_total shop.Cart.add"));
    only = {"shop.Cart", "shop.Kart"};
    EXPECT_THAT(compare(make(before), make(after)), HasSubstr("--only 'shop.Kart' matches no"));
}

TEST_F(Diff, ComparesOnlyTheExactRunsOfModel1WithThoseOfModel2) {
    std::string exact = make(before);
    before.options = "seed=1,profile";
    std::string sampled = make(before);
    for (const std::string &newer : {save_as_model(exact, 2), save_as_model(sampled, 2)}) {
        for (const std::string &older : {exact, save_as_model(exact, 1)})
            EXPECT_THAT(compare(older, newer), HasSubstr("\"passed\": true"));
        for (const std::string &older : {sampled, save_as_model(sampled, 1)})
            EXPECT_THAT(compare(older, newer), HasSubstr("sampled run of model 1 left out"));
    }
}

TEST_F(Diff, AGateDoesNotPassCodeThatIsNoLongerCounted) {
    after.has_uncounted = true;
    std::string partial = make(after);
    EXPECT_THAT(compare(make(before), partial), HasSubstr("leaves out code that"));
    EXPECT_THAT(compare(save_as_model(partial, 1), partial), HasSubstr("\"passed\": true"));
}

TEST_F(Diff, RefusesCountsThatDoNotCompareUnlessForced) {
    std::string base = make(before);
    std::string other_model = save_as_model(base, 3);
    after.jdk = "VM 21";
    std::string other_jdk = make(after);
    before.options += ",scope=app";
    std::string other_scope = make(before);
    write_file(folder / "cut", read_file(base).substr(0, read_file(base).size() - 1));

    const std::pair<std::string, const char *> cases[] = {
        {other_jdk, "different JDK builds (VM 17 and VM 21)"},
        {other_scope, "different scopes (all and app)"},
        {other_model, "different cost models (1 and 3)"},
        {folder / "cut", "does not hold a whole run"},
    };
    for (const auto &[path, reason] : cases) {
        settings.force = false;
        EXPECT_THAT(compare(base, path), HasSubstr(reason + std::string("; --force")));
        settings.force = true;
        EXPECT_THAT(Json::parse(compare(base, path))["warnings"].dump(), HasSubstr(reason));
    }
    after.options = "seed=1";
    EXPECT_THAT(compare(base, make(after)), HasSubstr("holds no profile"));
}

TEST_F(Diff, ASavedReportServesAsItsTraceDoes) {
    sample_both();
    before.options += ",exclude=x.*";
    after.options = before.options;
    after.extra = 3000;
    std::string base = make(before);
    std::string changed = make(after);
    const auto formats = {takt_diff_text, takt_diff_json, takt_diff_markdown, takt_diff_html};
    std::vector<std::string> from_trace;
    for (auto write : formats)
        from_trace.push_back(compare(base, changed, write));
    write_file(base, written(takt_report_json, std::make_unique<Loaded>(base).get()));
    auto expected = from_trace.begin();
    for (auto write : formats)
        EXPECT_EQ(compare(base, changed, write), *expected++);
}

TEST_F(Diff, ASavedReportWithAFaultIsRefusedByName) {
    const std::string saved =
        written(takt_report_json, std::make_unique<Loaded>(make(before)).get());
    const std::string cases[][3] = {
        {"\"schema\": 1", "\"schema\": 2", "\"schema\" should be 1"},
        {"\"bytecodes\": ", "\"bytecodes\": -", "\"bytecodes\" should be a whole number"},
        {"\"actors\"", "\"actor\"", "\"actors\" should be a list"},
        {"\"all\"", "\"most\"", "\"scope\" should be"},
        {"\"calls\": [1", "\"calls\": [2", "\"calls\" should be a tree"},
    };
    for (const auto &[from, to, expected] : cases) {
        write_file(folder / "bad", std::string(saved).replace(saved.find(from), from.size(), to));
        EXPECT_THAT([&] { Loaded bad(folder / "bad"); },
                    testing::ThrowsMessage<std::exception>(
                        HasSubstr("bad is not a takt report: " + expected)));
    }
}

TEST_F(Diff, MarkdownKeepsANameInsideItsCodeSpan) {
    before.cart = after.cart = "a`|<b>@team\n";
    after.add *= 2;
    std::string markdown = compare(make(before), make(after), takt_diff_markdown);
    EXPECT_THAT(markdown, HasSubstr("- actor class `` a`|<b>@team\\n ``: +50.00%"));
    EXPECT_THAT(
        markdown,
        HasSubstr("| `` a`\\|<b>@team\\n `` | 2,000,000 | 3,000,000 | +50.00% | **FAIL** |"));
}

} // namespace
} // namespace takt::test
