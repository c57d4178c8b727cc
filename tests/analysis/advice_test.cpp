#include <gtest/gtest.h>
#include <regex>

#include "tests/support/files.h"
#include "tests/support/setup.h"

extern "C" {
#include "analysis/report/advice.h"
}

namespace takt::test {
namespace {

TEST(Advice, EachCauseInTheManualHasItsOwn) {
    const std::regex kind("`([a-z-]+)`");
    for (std::string page : {"scheduling", "recording", "profiling"}) {
        std::string text = read_file(source_path("docs/" + page + ".md"));
        size_t heading = text.find(page == "profiling" ? "## When two profiles" : "## Causes of");
        size_t table = text.find("\n| `", heading);
        for (std::string row : lines_of(text.substr(table, text.find("\n\n", table) - table))) {
            row = row.substr(0, row.find(" | "));
            for (std::sregex_iterator it(row.begin(), row.end(), kind), end; it != end; ++it)
                EXPECT_STRNE(takt_advice_for(it->str(1).c_str()), takt_advice_for("")) << row;
        }
    }
}

} // namespace
} // namespace takt::test
