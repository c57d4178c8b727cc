/* The formats that other programs open, opened by those programs. */
#include <gmock/gmock.h>

#include "tests/analysis/loaded.h"
#include "tests/support/process.h"
#include "tests/support/setup.h"

extern "C" {
#include "analysis/diff/diff.h"
}

namespace takt::test {
namespace {

using testing::ContainsRegex;

/* tests/browser/report.test.ts knows these names and figures. */
std::string shop(const std::string &path, uint64_t add) {
    const std::string markup = "</script><b>";
    MadeTrace trace(path, "seed=7,exact");
    trace.turns(trace.actor("/user/cart", "shop.Cart"), "shop.Add$", 1, add + 300);
    trace.turns(trace.actor("/user/" + markup, markup), "<img src=x onerror=alert(1)>", 2, 200);
    trace.weigh("actor:shop.Cart;shop.Cart.add", add);
    trace.weigh("actor:shop.Cart;shop.Cart.add;scala.List.map;scala.List.loop", 100);
    trace.weigh("actor:shop.Cart;shop.Cart.add;scala.List.map;scala.List.loop;"
                "shop.Cart.$anonfun$add$1;shop.Price.of",
                200);
    trace.weigh("actor:" + markup + ";" + markup + ".run", 100);
    trace.weigh("actor:" + markup + ";" + markup + ".run;shop.Price.of", 300);
    return trace.finish();
}

TEST(Viewers, ThePagesWorkInChromium) {
    TempFolder folder;
    Loaded old_profile(shop(folder / "old.takt", 100));
    Loaded new_profile(shop(folder / "new.takt", 300));
    write_file(folder / "profile.html",
               written(takt_report_html, &new_profile, takt_report_style{}));
    takt_diff diff;
    ASSERT_EQ(sentence(takt_diff_compute(&diff, &old_profile, &new_profile, {true, 1, 0, 0, {}})),
              "");
    write_file(folder / "diff.html", written(takt_diff_html, &diff));
    takt_diff_free(&diff);

    Launch launch;
    launch.environment = {"TAKT_PAGES=" + folder.path()};
    Result result =
        run({source_path("scripts/run-typescript"), source_path("tests/browser/report.test.ts")},
            launch);
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_THAT(result.out, ContainsRegex("pass [1-9]"));
}

TEST(Viewers, GosPprofReadsTheSameFigures) {
    TempFolder folder;
    Loaded profile(shop(folder / "a.takt", 300));
    write_file(folder / "a.pb.gz", written(takt_report_pprof, &profile));
    Result result = run({"go", "tool", "pprof", "-top", "-lines", folder / "a.pb.gz"});
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_EQ(result.err, "");
    EXPECT_THAT(result.out, ContainsRegex("Type: bytecodes\n.* of 1000 total"));
    EXPECT_THAT(result.out,
                ContainsRegex("500 50.00% 50.00% +500 50.00% +shop.Price.of Source.scala:10"));
    EXPECT_THAT(result.out, ContainsRegex("300 30.00% 80.00% +600 60.00% +shop.Cart.add"));
}

} // namespace
} // namespace takt::test
