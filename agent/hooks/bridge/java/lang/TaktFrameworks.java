package java.lang;

import static java.lang.TaktReflection.array;
import static java.lang.TaktReflection.call;
import static java.lang.TaktReflection.deaf;
import static java.lang.TaktReflection.make;
import static java.lang.TaktReflection.object;
import static java.lang.TaktReflection.type;

import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs one suite as a build tool would, from the thread's context class loader. The hooks that
 * begin and end a suite's run under the tool do so here too, so a trace of either replays in both.
 */
final class TaktFrameworks {
    static final String JUNIT5 = "junit5";
    static final String JUNIT4 = "junit4";
    static final String SCALATEST = "scalatest";

    private static final String LAUNCHER = "org.junit.platform.launcher.";
    private static final String SBT = "sbt.testing.";
    /** How many parameters org.scalatest.Args has. */
    private static final int SCALATEST_ARGS = 10;

    private TaktFrameworks() {}

    /** {@code choice} holds the ids of JUnit's tests, or the arguments of ScalaTest's runner. */
    static void run(String framework, String suite, List<String> choice)
        throws ReflectiveOperationException {
        if (framework.equals(JUNIT5))
            runJupiter(suite, choice);
        else if (framework.equals(JUNIT4))
            call(make("org.junit.runner.JUnitCore"), "run",
                 call(type("org.junit.runner.Request"), "aClass", type(suite)));
        else if (hasSbtInterface())
            runSbtTask(suite, choice);
        else
            runScalaTest(suite, choice.get(choice.size() - 1));
    }

    private static void runJupiter(String suite, List<String> ids)
        throws ReflectiveOperationException {
        Class<?> selectors = type("org.junit.platform.engine.discovery.DiscoverySelectors");
        List<Object> chosen = new ArrayList<>();
        for (String id : ids)
            chosen.add(call(selectors, "selectUniqueId", id));
        if (ids.isEmpty())
            chosen.add(call(selectors, "selectClass", suite));
        Object request = call(type(LAUNCHER + "core.LauncherDiscoveryRequestBuilder"), "request");
        call(request, "selectors", chosen);
        call(request, "configurationParameter", "junit.jupiter.execution.parallel.enabled",
             "false");
        // A listener that the build has registered would report every schedule.
        Object config = call(type(LAUNCHER + "core.LauncherConfig"), "builder");
        call(config, "enableTestExecutionListenerAutoRegistration", false);
        call(call(type(LAUNCHER + "core.LauncherFactory"), "create", call(config, "build")),
             "execute", call(request, "build"), array(LAUNCHER + "TestExecutionListener"));
    }

    private static boolean hasSbtInterface() {
        try {
            return type(SBT + "Framework") != null;
        } catch (ClassNotFoundException outsideSbt) {
            return false;
        }
    }

    private static void runSbtTask(String suite, List<String> arguments)
        throws ReflectiveOperationException {
        Object framework = make("org.scalatest.tools.Framework");
        Object runner = call(framework, "runner", arguments.toArray(new String[0]), new String[0],
                             Thread.currentThread().getContextClassLoader());
        Object definition =
            make(SBT + "TaskDef", suite, ((Object[])call(framework, "fingerprints"))[0], false,
                 array(SBT + "Selector", make(SBT + "SuiteSelector")));
        for (Object task : (Object[])call(runner, "tasks", array(SBT + "TaskDef", definition))) {
            try {
                call(task, "execute", deaf(SBT + "EventHandler"), array(SBT + "Logger"));
            } catch (InvocationTargetException aborted) {
                TaktRerun.noteFailure(aborted.getCause());
            }
        }
        call(runner, "done");
    }

    /** ScalaTest's own runner makes every suite before it runs any, so it has no place to hook. */
    private static void runScalaTest(String suite, String test)
        throws ReflectiveOperationException {
        Object[] settings = new Object[SCALATEST_ARGS];
        settings[0] = deaf("org.scalatest.Reporter");
        for (int i = 1; i < settings.length; i++)
            settings[i] =
                call(object("org.scalatest.Args"), "$lessinit$greater$default$" + (i + 1));
        Object args = make("org.scalatest.Args", settings);
        Object name = make("scala.Some", test);
        long run = TaktSuites.beginScalaTest(suite);
        try {
            call(call(make(suite), "run", name, args), "waitUntilCompleted");
        } catch (InvocationTargetException aborted) {
            TaktTests.failed(true, suite, aborted.getCause());
        } finally {
            TaktSuites.end(run);
        }
    }
}
