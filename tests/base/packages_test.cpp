#include <algorithm>
#include <gtest/gtest.h>

extern "C" {
#include "base/packages.h"
}

namespace {

bool internal_is_in(const std::string &name, size_t size, takt_packages packages) {
    return takt_internal_name_is_in({reinterpret_cast<const uint8_t *>(name.data()), size},
                                    packages);
}

TEST(Packages, EachSetHasItsOwnInBothSpellings) {
    const std::string names[] = {
        "java.util.List",       "jdk.Event",        "sun.misc.Unsafe", "javax.sql.Row",
        "com.sun.Server",       "scala.Option.get", "akka.Done",       "org.apache.pekko.Done",
        "com.typesafe.config.C"};
    const std::pair<takt_packages, std::string> sets[] = {
        {TAKT_PACKAGES_ALL, "+++++++++"},       {TAKT_PACKAGES_JDK_ONLY, "+++------"},
        {TAKT_PACKAGES_LIBRARIES, "-----++++"}, {TAKT_PACKAGES_ACTORS, "------++-"},
        {TAKT_PACKAGES_WAITING, "+++--+++-"},   {TAKT_PACKAGES_CONTAINERS, "+----+++-"}};
    for (const auto &[set, expected] : sets) {
        std::string dotted, internal;
        for (std::string name : names) {
            dotted += takt_name_is_in(name.c_str(), set) ? '+' : '-';
            std::replace(name.begin(), name.end(), '.', '/');
            internal += internal_is_in(name, name.size(), set) ? '+' : '-';
        }
        EXPECT_EQ(dotted, expected);
        EXPECT_EQ(internal, expected);
    }
}

TEST(Packages, OnlyAWholePackageAtTheStartCounts) {
    for (const char *name : {"", "java", "javafx.App", "scalaz.Tree", "org.apache.Log",
                             "shop.akka.Cart", "akka/worker-1"})
        EXPECT_FALSE(takt_is_library_name(name)) << name;
    EXPECT_FALSE(internal_is_in("akka.Done", 9, TAKT_PACKAGES_ALL));
    EXPECT_FALSE(internal_is_in("akka/Done", 4, TAKT_PACKAGES_ALL));
}

} // namespace
