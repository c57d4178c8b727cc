/* Where test frameworks begin a suite, report on a test, and call the build tool. */
#include "agent/hooks/akka/hooks.h"
#include "agent/hooks/jdk/aside.h"
#include "agent/hooks/jdk/sections.h"
#include "agent/host/suites/suites.h"

#define SUITES "invokestatic java/lang/TaktSuites."
#define TESTS "invokestatic java/lang/TaktTests."
#define STRING "Ljava/lang/String;"
#define OBJECT "Ljava/lang/Object;"
#define ENGINE "org/junit/platform/engine/"
#define JUNIT_NODE ENGINE "support/hierarchical/NodeTestTask"
#define JUNIT_LISTENER "org/junit/platform/launcher/core/*ExecutionListenerAdapter"
#define JUNIT4_RUNNER "org/junit/runners/ParentRunner"
#define JUNIT4_NOTIFIER "org/junit/runner/notification/RunNotifier"
#define JUNIT4_FAILURE "org/junit/runner/notification/Failure"
#define SCALATEST_TASK "org/scalatest/tools/Framework$ScalaTestTask"
#define JUNIT4_TEST "org/junit/runner/Description"
#define JUNIT4_NAME "iconst_1 | aload_1 | invokevirtual " JUNIT4_TEST ".getDisplayName()" STRING
#define JUNIT_ASK(member) "aload_1 | invokeinterface " ENGINE "TestDescriptor." member " | "
#define JUNIT_NAME JUNIT_ASK("isTest()Z") JUNIT_ASK("getDisplayName()" STRING)
#define BEGAN TESTS "began(Z" STRING OBJECT ")V"
#define ENDED TESTS "ended(Z" STRING ")V"
#define FAILED TESTS "failed(Z" STRING OBJECT ")V"

/* For each place where a suite may begin: its class, its method, and a call of a `begin`. */
#define SUITE_METHODS(ROW)                                                                         \
    ROW(JUNIT_NODE, "execute()V",                                                                  \
        "aload_0 | getfield this.testDescriptor:L" ENGINE                                          \
        "TestDescriptor; | invokeinterface " ENGINE "TestDescriptor.getUniqueId()L" ENGINE         \
        "UniqueId; | " SUITES "beginNode(" OBJECT ")J"),                                           \
        ROW(JUNIT4_RUNNER, "run(L" JUNIT4_NOTIFIER ";)V",                                          \
            "aload_0 | invokevirtual this.getTestClass()Lorg/junit/runners/model/TestClass;"       \
            " | invokevirtual org/junit/runners/model/TestClass.getJavaClass()Ljava/lang/Class; "  \
            "| " SUITES "beginClass(Ljava/lang/Class;)J"),                                         \
        ROW(SCALATEST_TASK, "execute(*",                                                           \
            "aload_0 | invokevirtual this.taskDef()Lsbt/testing/TaskDef; | invokevirtual "         \
            "sbt/testing/TaskDef.fullyQualifiedName()" STRING " | " SUITES                         \
            "beginScalaTest(" STRING ")J")

#define RUNS_SUITE(class_name, member, begin)                                                      \
    { TAKT_HOOK_AROUND, class_name, member, .code = (begin), .exit_code = SUITES "end(J)V" }
#define IS_PROGRAM(class_name, member, begin)                                                      \
    {                                                                                              \
        TAKT_HOOK_AROUND, class_name, member, .code = TAKT_ORDER "leaveMachinery()J",              \
                                              .exit_code = TAKT_ORDER "restore(J)V"                \
    }
#define SCALATEST_FAILS(event, name)                                                               \
    {                                                                                              \
        TAKT_HOOK_RETURN, "org/scalatest/events/" event, "<init>(*",                               \
            .code = "iconst_1 | aload_0 | invokevirtual this." name "()" STRING                    \
                    " | aload_0 | invokevirtual this.throwable()Lscala/Option; | " FAILED          \
    }
#define SCALATEST_ENDS(event)                                                                      \
    {                                                                                              \
        TAKT_HOOK_RETURN, "org/scalatest/events/" event, "<init>(*",                               \
            .code = "iconst_1 | aload_0 | invokevirtual this.testName()" STRING " | " ENDED        \
    }

#define SETS_LOGGING_UP(member)                                                                    \
    {                                                                                              \
        TAKT_HOOK_AROUND, "org/slf4j/LoggerFactory", member, .code = SUITES "beginSetUp()J",       \
                                                             .exit_code = SUITES "endSetUp(J)V"    \
    }

static const takt_hook suites[] = {
    SUITE_METHODS(RUNS_SUITE),
    {TAKT_HOOK_ENTRY, "java/lang/ApplicationShutdownHooks", "add(Ljava/lang/Thread;)V",
     .code = "aload_0 | " SUITES "hookAdded(Ljava/lang/Thread;)V"},
};

/* Only the thread that begins a suite is part of its run, so its tests must stay on that one. */
static const takt_hook one_at_a_time[] = {
    {TAKT_HOOK_RETURN, "org/junit/jupiter/engine/config/*Configuration",
     "isParallelExecutionEnabled()Z", .code = "pop | iconst_0"},
    {TAKT_HOOK_GUARD, JUNIT4_RUNNER, "setScheduler(*", .code = "iconst_1"},
};

static const takt_hook recipes[] = {
    {TAKT_HOOK_ENTRY, "org/scalatest/tools/Framework", "runner(*",
     .code = "aload_1 | aload_3 | invokestatic java/lang/TaktRecipe.runnerMade([" STRING
             "Ljava/lang/ClassLoader;)V"},
    {TAKT_HOOK_RETURN, "org/junit/runners/BlockJUnit4ClassRunner",
     "isIgnored(Lorg/junit/runners/model/FrameworkMethod;)Z",
     .code = "aload_0 | aload_1 | invokevirtual this.describeChild("
             "Lorg/junit/runners/model/FrameworkMethod;)L" JUNIT4_TEST ";"
             " | invokestatic java/lang/TaktRerun.omits(Z" OBJECT ")Z"},
};

/* A pool of the tool's may be what runs the suite. */
static const takt_hook suites_in_order[] = {SUITE_METHODS(IS_PROGRAM)};

/* These cost a JVM's first suite more accesses and clock readings than the later ones. */
static const takt_hook caches[] = {
    TAKT_LASTING_CACHES(TAKT_MACHINERY),
    TAKT_MACHINERY("java/lang/management/ManagementFactory", "getPlatformMBeanServer(*"),
    TAKT_MACHINERY("java/net/InetAddress", "getAllByName(*"),
    TAKT_MACHINERY("java/net/InetAddress", "getLocalHost(*"),
};

static const takt_hook junit_tests[] = {
    {TAKT_HOOK_ENTRY, JUNIT_LISTENER, "executionStarted(*",
     .code = JUNIT_NAME JUNIT_ASK("getUniqueId()L" ENGINE "UniqueId;") BEGAN},
    {TAKT_HOOK_ENTRY, JUNIT_LISTENER, "executionFinished(*",
     .code = "aload_2 | invokevirtual " ENGINE "TestExecutionResult.getStatus()L" ENGINE
             "TestExecutionResult$Status; | " TESTS "isFailure(Ljava/lang/Enum;)Z"
             " | aload_1 | invokeinterface " ENGINE "TestDescriptor.getDisplayName()" STRING
             " | aload_2 | invokevirtual " ENGINE
             "TestExecutionResult.getThrowable()Ljava/util/Optional; | " FAILED},
    {TAKT_HOOK_ENTRY, JUNIT_LISTENER, "executionFinished(*", .code = JUNIT_NAME ENDED},
    {TAKT_HOOK_ENTRY, JUNIT4_NOTIFIER, "fireTestStarted(*",
     .code = JUNIT4_NAME " | aload_1 | " BEGAN},
    {TAKT_HOOK_ENTRY, JUNIT4_NOTIFIER, "fireTestFinished(*", .code = JUNIT4_NAME " | " ENDED},
    {TAKT_HOOK_ENTRY, JUNIT4_NOTIFIER, "fireTestFailure(*",
     .code = "iconst_1 | aload_1 | invokevirtual " JUNIT4_FAILURE ".getTestHeader()" STRING
             " | aload_1 | invokevirtual " JUNIT4_FAILURE
             ".getException()Ljava/lang/Throwable; | " FAILED},
};

/* These apply in any JVM, since ScalaTest's own runner makes one run of all its suites. */
static const takt_hook scalatest_tests[] = {
    {TAKT_HOOK_RETURN, "org/scalatest/events/TestStarting", "<init>(*",
     .code = "aload_0 | invokevirtual this.testName()" STRING " | " TESTS "beganScalaTest(" STRING
             ")V"},
    SCALATEST_ENDS("TestSucceeded"),
    /* Rows on the way out apply last first, and a failure is noted before its test ends. */
    SCALATEST_ENDS("TestFailed"),
    SCALATEST_ENDS("TestCanceled"),
    SCALATEST_ENDS("TestPending"),
    SCALATEST_FAILS("TestFailed", "testName"),
    SCALATEST_FAILS("SuiteAborted", "suiteName"),
};

/* The tool shares these with threads of its own, and does more or less in them from run to run. */
static const takt_hook calls_of_the_tool[] = {
    TAKT_ASIDE(JUNIT_LISTENER, NULL),
    TAKT_ASIDE(JUNIT4_NOTIFIER, "fire*"),
    TAKT_ASIDE("org/scalatest/*Reporter", "apply(Lorg/scalatest/events/Event;)V"),
    TAKT_ASIDE("org/apache/maven/surefire/*ConsoleOutputCapture$*", NULL),
    TAKT_ASIDE("org/gradle/internal/io/LinePerThreadBufferingOutputStream", NULL),
    TAKT_ASIDE("sbt/internal/util/Terminal$*Stream*", NULL),
    /* Whichever suite comes first sets logging up, and its other threads must not see that. */
    SETS_LOGGING_UP("getILoggerFactory(*"),
    SETS_LOGGING_UP("getProvider(*"),
    TAKT_ASIDE("ch/qos/logback/classic/LoggerContext", "noAppenderDefinedWarning(*"),
};

void takt_suite_rows_load(takt_setup *setup) {
    const takt_options *options = takt_setup_options(setup);
    takt_setup_hooks(setup, scalatest_tests, TAKT_COUNT(scalatest_tests));
    if (!takt_runs_are_suites())
        return;
    takt_setup_hooks(setup, suites, TAKT_COUNT(suites));
    takt_actor_hooks_add(setup, TAKT_ACTOR_SYSTEMS);
    takt_setup_hooks(setup, recipes, TAKT_COUNT(recipes));
    if (!options->standby)
        takt_setup_hooks(setup, one_at_a_time, TAKT_COUNT(one_at_a_time));
    if (takt_control_needs(TAKT_NEEDS_TASKS_WRAPPED)) {
        takt_setup_hooks(setup, suites_in_order, TAKT_COUNT(suites_in_order));
        takt_setup_hooks(setup, caches, TAKT_COUNT(caches));
        takt_actor_hooks_add(setup, TAKT_ACTOR_COUNTERS);
    }
    takt_setup_hooks(setup, junit_tests, TAKT_COUNT(junit_tests));
    takt_setup_hooks(setup, calls_of_the_tool, TAKT_COUNT(calls_of_the_tool));
}
