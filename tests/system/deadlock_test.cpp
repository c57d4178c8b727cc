/* The cycle that a hang names. */
#include <algorithm>

#include "tests/system/lab.h"

namespace takt::test {
namespace {

const std::string heading = "This cycle is a deadlock";

/* How a frame ends at the line of Cycles.java that has the comment. */
std::string line_of(const std::string &comment) {
    std::string source = read_file(source_path("tests/programs/threads/Cycles.java"));
    source.erase(source.find("// " + comment));
    return "(Cycles.java:" + std::to_string(1 + std::count(source.begin(), source.end(), '\n')) +
           ")";
}

class Deadlocks : public Lab {
  protected:
    std::string cycle_in(const Subject &subject) {
        TracedRun hung = record(subject, 1);
        EXPECT_TRUE(fully_controlled(hung, status_hung));
        size_t start = hung.err.find(heading);
        EXPECT_EQ(start, hung.err.rfind(heading)) << hung;
        EXPECT_EQ(start != std::string::npos, contains(hung.info()["failures"].dump(), heading));
        return start == std::string::npos ? "" : hung.err.substr(start);
    }
};

TEST_F(Deadlocks, MonitorsAndLocksAreNamedWithTheirLines) {
    for (int jdk : by_tier(main_jdks, all_jdks, all_jdks)) {
        std::string cycle = cycle_in({"threads.Cycles", {jdk}, {"mixed"}});
        EXPECT_TRUE(mentions(
            cycle, {"\"a\" waits at threads.Cycles.doorThenLock" + line_of("a wants the lock"),
                    "ReentrantLock, which thread \"b\" holds, and took at threads.Cycles.lambda",
                    line_of("b takes the lock"),
                    "\"b\" waits at threads.Cycles.passThrough" + line_of("b wants the class"),
                    "Class, which thread \"c\" holds, and took at threads.Cycles.classThenDoor" +
                        line_of("c takes the class"),
                    "\"c\" waits at threads.Cycles.classThenDoor" + line_of("c wants the door"),
                    "Door, which thread \"a\" holds, and took at threads.Cycles.doorThenLock" +
                        line_of("a takes the door")}))
            << jdk;
        EXPECT_FALSE(contains(cycle, "bystander")) << cycle;
    }
}

TEST_F(Deadlocks, AWriterWaitsForEachReaderAndANewReaderForTheWriter) {
    for (int jdk : by_tier(main_jdks, all_jdks, all_jdks)) {
        std::string cycle = cycle_in({"threads.Cycles", {jdk}, {"readers"}});
        EXPECT_TRUE(mentions(cycle, {"which thread \"reader\" holds for reading",
                                     "which thread \"latecomer\" holds",
                                     "which thread \"writer\" is queued to write"}))
            << jdk;
        EXPECT_FALSE(contains(cycle, "\"idle\"")) << cycle;
    }
}

TEST_F(Deadlocks, AThreadCanWaitForItself) {
    EXPECT_TRUE(mentions(cycle_in({"threads.Cycles", {}, {"upgrade"}}),
                         {"the write lock of a", "which thread \"main\" holds for reading"}));
}

TEST_F(Deadlocks, AJoinAndAnInitialiserAreLinks) {
    EXPECT_TRUE(mentions(
        cycle_in({"threads.Cycles", {}, {"join"}}),
        {line_of("main joins"), "for thread \"child\" to end", "which thread \"main\" holds"}));
    EXPECT_TRUE(mentions(cycle_in({"threads.Initialisers", {}, {"deadlock"}}),
                         {"Selfish, which thread \"main\" is initialising"}));
}

TEST_F(Deadlocks, AnInitialiserCanWaitForTheMonitorOfOneWhoWaitsForIt) {
    for (int jdk : by_tier(main_jdks, all_jdks, all_jdks))
        EXPECT_TRUE(mentions(cycle_in({"threads.Cycles", {jdk}, {"initialiser"}}),
                             {"Doorman, which thread \"host\" is initialising",
                              "Door, which thread \"guest\" holds"}))
            << jdk;
}

TEST_F(Deadlocks, AChainIsNoCycle) {
    EXPECT_EQ(cycle_in({"threads.Cycles", {}, {"chain"}}), "");
}

} // namespace
} // namespace takt::test
