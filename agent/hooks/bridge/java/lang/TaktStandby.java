package java.lang;

import java.io.InputStream;
import java.io.PrintStream;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;

/** A JVM that runs its program many times for a search. The C side is agent/standby/. */
public final class TaktStandby {
    private static String mainClass;
    private static String[] arguments;
    private static Map<String, TaktLoader.Source> sources;
    private static ClassLoader programLoader;

    /** What a run may change, as it was before the first. */
    private static Properties properties;
    private static InputStream in;
    private static PrintStream out;
    private static PrintStream err;
    private static Locale locale;

    /** The current run's. Whoever holds it is ending the run. */
    private static Object exitLock;

    private TaktStandby() {}

    /** The launcher has found the main class, and is given this one in its place. */
    public static Class<?> standIn(Class<?> main) {
        mainClass = main.getName();
        return TaktStandby.class;
    }

    public static void main(String[] given) {
        arguments = given;
        sources = new ConcurrentHashMap<>();
        properties = (Properties)System.getProperties().clone();
        in = System.in;
        out = System.out;
        err = System.err;
        locale = Locale.getDefault();
        Thread.currentThread().setName("takt-standby");
        serve();
    }

    /** On a run's main thread, before the run begins. Returns the class to start. */
    private static Class<?> prepare(boolean reloads) throws ReflectiveOperationException {
        System.setProperties((Properties)properties.clone());
        System.setIn(in);
        System.setOut(out);
        System.setErr(err);
        if (Locale.getDefault() != locale)
            Locale.setDefault(locale);
        Thread.setDefaultUncaughtExceptionHandler(null);
        TaktMemory.release();
        TaktRegistries.reset();
        exitLock = new Object();
        if (reloads || programLoader == null)
            programLoader = new TaktLoader(ClassLoader.getSystemClassLoader(), sources, mainClass);
        Thread.currentThread().setContextClassLoader(programLoader);
        return programLoader.loadClass(mainClass);
    }

    private static String[] arguments() {
        return arguments.clone();
    }

    /** Every run's loader finds the same files, so what was parsed from them can be kept. */
    public static ClassLoader asCacheKey(ClassLoader loader) {
        return loader instanceof TaktLoader ? loader.getParent() : loader;
    }

    /** Stands in for Shutdown.exit, which works only once. Returns if no run has begun. */
    public static boolean exit(int status) {
        if (exitLock == null)
            return false;
        synchronized (exitLock) {
            ApplicationShutdownHooks.runHooks();
            Shutdown.halt(status);
        }
        return true;
    }

    /** The same for Shutdown.shutdown, once the last thread that is no daemon has ended. */
    private static void shutdown() {
        TaktSerial.exiting(-1);
        synchronized (exitLock) {
            ApplicationShutdownHooks.runHooks();
        }
        TaktSerial.halting();
    }

    static boolean isShortOfMemory() {
        Runtime runtime = Runtime.getRuntime();
        return runtime.totalMemory() - runtime.freeMemory() > runtime.maxMemory() / 4 * 3;
    }

    /** Ends the run and stops the caller for good. Returns if no run is under way. */
    public static native boolean halt();

    private static native void serve();
}
