#include "agent/hooks/jdk/caches.h"

#include "agent/hooks/jdk/sections.h"

#define MAKES(call_glob)                                                                           \
    {                                                                                              \
        TAKT_HOOK_BEFORE_CALL, "*",                                                                \
            .call = "java/util/concurrent/" call_glob,                                             \
            .code = "ldc_site | invokestatic java/lang/TaktStripeNumbers.makingInner(I)V",         \
            .groups = TAKT_GROUP_INNER_ACCESSES                                                    \
    }

static const takt_hook field = TAKT_JDK_FIELD("java/lang/Thread", "taktMakes:I");

static const takt_hook rows[] = {
    MAKES("ConcurrentHashMap.<init>(*"),
    MAKES("ConcurrentHashMap.newKeySet(*"),
    MAKES("atomic/Atomic*Reference.<init>(*"),

    TAKT_MACHINERY("java/lang/ClassLoader", "get*Resource*"),
    TAKT_MACHINERY("java/net/URLClassLoader*", NULL),
    TAKT_MACHINERY("jdk/internal/loader/*", NULL),
    TAKT_MACHINERY("java/lang/Module", "impl*"),
    TAKT_MACHINERY("java/lang/ModuleLayer", NULL),
    TAKT_MACHINERY("java/util/ServiceLoader$*Iterator", "hasNext*"),
    TAKT_MACHINERY("java/lang/reflect/Proxy", "getProxy*"),
    TAKT_MACHINERY("sun/reflect/annotation/AnnotationParser", NULL),
    TAKT_MACHINERY("java/io/ObjectStreamClass", "lookup(*"),
    /* It takes the identity hash of a method's name, a string that all threads share. */
    TAKT_ASIDE("java/lang/PublicMethods$Key", "hashCode()I"),

    TAKT_MACHINERY("java/util/ResourceBundle", "getBundleImpl(*"),
    TAKT_MACHINERY("sun/util/locale/provider/*", "get*"),
    TAKT_MACHINERY("sun/util/locale/provider/*", "retrieve*"),
    TAKT_MACHINERY("sun/util/cldr/*", "get*"),
    TAKT_MACHINERY("java/nio/charset/Charset", "lookup2(*"),
    TAKT_MACHINERY("java/time/zone/ZoneRulesProvider", "getRules(*"),

    TAKT_MACHINERY("sun/security/jca/Provider*", NULL),
    TAKT_MACHINERY("java/security/Provider", "getService*"),
};

void takt_jdk_caches_load(takt_setup *setup) {
    takt_setup_hooks(setup, &field, 1);
    if (takt_features_have(takt_setup_options(setup)->features, TAKT_FEATURE_JDK_CACHES) &&
        takt_control_needs(TAKT_NEEDS_ACCESSES))
        takt_setup_hooks(setup, rows, TAKT_COUNT(rows));
}
