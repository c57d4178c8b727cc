/* The programs that system tests run, and the JDKs and actor libraries that they run on. */
#ifndef TAKT_TESTS_SYSTEM_SUBJECT_H
#define TAKT_TESTS_SYSTEM_SUBJECT_H

#include <string>
#include <vector>

#include "tests/support/process.h"

namespace takt::test {

struct Platform {
    int jdk = 17;
    std::string library = "pekko-1.1"; /* A set of tests/jars.txt. */
};

struct Subject {
    std::string main_class; /* Of examples/ or tests/programs/. */
    Platform platform = {};
    Args arguments = {};
    Args jvm_flags = {};

    Subject with_flags(const Args &flags) const;
    std::string class_path() const;
    Args command() const;
    /* Fit for a test's name: `FanIn_jdk17_pekko_1_1`. */
    std::string name() const;
};

std::ostream &operator<<(std::ostream &stream, const Subject &subject);

/* The examples, and every program that ends by itself and prints what depends on the order. */
const Args &racing_programs();

/* Each program once, dealt over JDK 17 and 25 and the three libraries so that all pairs occur. */
std::vector<Subject> dealt_over_platforms(const Args &main_classes);
/* Each program on every supported JDK, with every library that it runs on. */
std::vector<Subject> on_every_platform(const Args &main_classes);
std::vector<Subject> on_every_library(const std::string &main_class);

} // namespace takt::test
#endif
