/* The methods in which a thread is aside or initialising (see thread.h), and the bridge class Takt,
 * through which they say so. */
#ifndef TAKT_AGENT_HOOKS_JDK_ASIDE_H
#define TAKT_AGENT_HOOKS_JDK_ASIDE_H

#include "agent/core/part.h"

/* What the JDK and libraries cache for the JVM's life, so that only its first run pays. */
#define TAKT_LASTING_CACHES(ROW)                                                                   \
    ROW("com/typesafe/config/impl/ConfigImpl", "computeCachedConfig(*"),                           \
        ROW("ch/qos/logback/classic/LoggerContext", "getLogger(Ljava/lang/String;*"),              \
        ROW("ch/qos/logback/core/util/COWArrayList", "refreshCopy()V"),                            \
        ROW("java/util/ResourceBundle", "getBundleImpl(*"),                                        \
        ROW("sun/util/locale/provider/LocaleResources", "get*")

#endif
