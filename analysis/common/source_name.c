#include "analysis/common/source_name.h"

#include <string.h>

bool takt_is_library_name(const char *name) {
    static const char *const PACKAGES[] = {
        "java.",         "javax.", "jdk.",  "sun.",
        "com.sun.",      "scala.", "akka.", "org.apache.pekko.",
        "com.typesafe.",
    };
    for (size_t i = 0; i < TAKT_COUNT(PACKAGES); i++)
        if (strncmp(name, PACKAGES[i], strlen(PACKAGES[i])) == 0)
            return true;
    return false;
}
