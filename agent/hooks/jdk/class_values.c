#include "agent/hooks/jdk/class_values.h"

#include "agent/hooks/jdk/callbacks.h"
#include "agent/hooks/jdk/sections.h"

#define VALUE "java/lang/ClassValue"
#define STRIPE                                                                                     \
    "aload_0 | invokestatic java/lang/TaktStripeNumbers.ofClassValue(Ljava/lang/Object;)I | "

static const takt_hook rows[] = {
    {TAKT_HOOK_AROUND, VALUE, .code = STRIPE "iconst_1 | " TAKT_ORDER "enterWhole(IZ)J",
     .exit_code = TAKT_ORDER "exit(J)V", .methods = TAKT_METHODS_PUBLIC_INSTANCE},
    {TAKT_HOOK_AROUND, VALUE, "getFromHashMap(*",
     .code = STRIPE TAKT_ORDER "enterMachineryUnless(I)J", .exit_code = TAKT_ORDER "restore(J)V"},
    TAKT_CALLBACK(VALUE, VALUE ".computeValue(*", false),
};

static const takt_hook unrecorded = TAKT_MACHINERY(VALUE, "getFromHashMap(*");

void takt_class_values_load(takt_setup *setup) {
    if (takt_features_have(takt_setup_options(setup)->features, TAKT_FEATURE_CLASS_VALUES) &&
        takt_control_needs(TAKT_NEEDS_ACCESSES))
        takt_setup_hooks(setup, rows, TAKT_COUNT(rows));
    else
        takt_setup_hooks(setup, &unrecorded, 1);
}
