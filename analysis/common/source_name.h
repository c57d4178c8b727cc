/* Names as their authors wrote them, and whose they are. */
#ifndef TAKT_ANALYSIS_COMMON_SOURCE_NAME_H
#define TAKT_ANALYSIS_COMMON_SOURCE_NAME_H

#include "base/source_spelling.h"

/* Whether a class or method is of the JDK, Scala, Akka, Pekko or Typesafe Config. */
bool takt_is_library_name(const char *name);

#endif
