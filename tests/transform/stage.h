/* Runs classes of the package `subjects` on a real JVM: as they are, stepped, or rewritten. */
#ifndef TAKT_TESTS_TRANSFORM_STAGE_H
#define TAKT_TESTS_TRANSFORM_STAGE_H

#include <map>

#include "tests/support/process.h"
#include "tests/transform/made_class.h"
#include "tests/transform/rewriting.h"

namespace takt::test {

/* Instructions by calling context, such as ";subjects/Flow.main;subjects/Flow.sign". */
using Costs = std::map<std::string, long>;

struct Performance {
    std::string out;
    Costs costs;
    std::vector<std::string> skips;
};

class Stage {
  public:
    /* The compiled subjects, and the JVM's arguments from its main class on. */
    explicit Stage(Args main, int jdk = 17);
    /* One made-up class, run by CallAll. */
    explicit Stage(const MadeClass &made, int jdk = 17);

    /* The classes as they are, counted by single-stepping. */
    Performance stepped() const;
    Performance rewritten(Rewriting rewriting) const;

  private:
    std::map<std::string, std::string> classes_;
    Args main_;
    int jdk_;
};

} // namespace takt::test
#endif
