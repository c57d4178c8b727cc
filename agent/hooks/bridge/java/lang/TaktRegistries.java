package java.lang;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.URL;
import java.security.Provider;
import java.security.Security;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;

/**
 * Takes back what a run of a warm JVM has registered with the JDK, which all runs share. It goes
 * by reflection, since java.base reads no other module. See standby/registries.c.
 */
public final class TaktRegistries {
    private static final String LOG_MANAGER = "java.util.logging.LogManager";
    private static final String DRIVER_MANAGER = "java.sql.DriverManager";

    /** What any run so far has touched. The rest is not even loaded. */
    private static boolean hasLogging, hasDrivers, hasBeans, hasProviders;

    /** The current run has yet to do what the class's initialiser did for an earlier one. */
    private static boolean isLoggingStale, areDriversStale;

    /** The manager holds them weakly, and a run that met a cleared reference would be partial. */
    private static List<Object> loggers;

    private TaktRegistries() {}

    public static void loggingInitialised() {
        hasLogging = true;
    }

    public static void driversInitialised() {
        hasDrivers = true;
    }

    public static void usingBeans() {
        hasBeans = true;
    }

    public static void addingProvider() {
        hasProviders = true;
    }

    public static void usingLogging() {
        if (isLoggingStale) {
            isLoggingStale = false;
            asInitialiser("java/util/logging/LogManager", "restartLogging");
        }
    }

    public static void usingDrivers() {
        if (areDriversStale) {
            areDriversStale = false;
            asInitialiser("java/sql/DriverManager", "reloadDrivers");
        }
    }

    /** Before a run begins. */
    static void reset() throws ReflectiveOperationException {
        isLoggingStale = areDriversStale = false;
        if (hasLogging)
            clearLoggers();
        if (hasDrivers)
            forgetDrivers();
        if (hasBeans)
            forgetBeans();
        if (hasProviders)
            forgetProviders();
        forgetUrlHandlers();
        isLoggingStale = hasLogging;
    }

    private static void forgetDrivers() throws ReflectiveOperationException {
        Class<?> manager = jdkClass(DRIVER_MANAGER);
        Collection<?> drivers = (Collection<?>)field(manager, "registeredDrivers").get(null);
        /* A shared driver would not register again. */
        for (Object entry : drivers) {
            if (isOfARun(field(entry.getClass(), "driver").get(entry)))
                drivers.remove(entry);
        }
        field(manager, "loginTimeout").setInt(null, 0);
        field(manager, "logWriter").set(null, null);
        field(manager, "logStream").set(null, null);
        if (isJdk8())
            areDriversStale = true;
        else
            field(manager, "driversInitialized").setBoolean(null, false);
    }

    private static void reloadDrivers() throws ReflectiveOperationException {
        Method load = jdkClass(DRIVER_MANAGER).getDeclaredMethod("loadInitialDrivers");
        load.setAccessible(true);
        load.invoke(null);
    }

    private static void forgetBeans() throws ReflectiveOperationException {
        field(jdkClass("java.lang.management.ManagementFactory"), "platformMBeanServer")
            .set(null, null);
        Field servers = field(jdkClass("javax.management.MBeanServerFactory"), "mBeanServerList");
        ((Collection<?>)servers.get(null)).clear();
    }

    private static void forgetProviders() {
        for (Provider provider : Security.getProviders()) {
            if (isOfARun(provider))
                Security.removeProvider(provider.getName());
        }
    }

    private static void forgetUrlHandlers() throws ReflectiveOperationException {
        Field factory = field(URL.class, "factory");
        if (isOfARun(factory.get(null))) {
            factory.set(null, null);
            ((Map<?, ?>)field(URL.class, "handlers").get(null)).clear();
        }
    }

    /** The manager's shutdown hook has closed it for good, and a thread starts only once. */
    private static void restartLogging() throws ReflectiveOperationException {
        Class<?> type = jdkClass(LOG_MANAGER);
        Object manager = field(type, "manager").get(null);
        Constructor<?> cleaner = jdkClass(LOG_MANAGER + "$Cleaner").getDeclaredConstructor(type);
        cleaner.setAccessible(true);
        try {
            Runtime.getRuntime().addShutdownHook((Thread)cleaner.newInstance(manager));
        } catch (IllegalStateException exiting) {
            /* The manager's constructor does without it too. */
        }
        if (isJdk8())
            field(type, "deathImminent").setBoolean(manager, false);
        else
            field(type, "globalHandlersState").setInt(manager, 0);
        type.getMethod("readConfiguration").invoke(manager);
    }

    /** Clears what reading the configuration leaves as it is. */
    private static void clearLoggers() throws ReflectiveOperationException {
        Class<?> type = jdkClass(LOG_MANAGER), loggerType = jdkClass("java.util.logging.Logger");
        Object manager = field(type, "manager").get(null);
        Method find = type.getMethod("getLogger", String.class);
        Method setFilter = loggerType.getMethod("setFilter", jdkClass("java.util.logging.Filter"));
        Method inherit = loggerType.getMethod("setUseParentHandlers", boolean.class);
        Enumeration<?> names = (Enumeration<?>)type.getMethod("getLoggerNames").invoke(manager);
        List<Object> found = new ArrayList<>();
        for (Object name : Collections.list(names)) {
            Object logger = find.invoke(manager, name);
            if (logger != null) {
                setFilter.invoke(logger, (Object)null);
                inherit.invoke(logger, true);
                found.add(logger);
            }
        }
        loggers = found;
    }

    private static boolean isOfARun(Object object) {
        ClassLoader loader = object == null ? null : object.getClass().getClassLoader();
        while (loader != null && !(loader instanceof TaktLoader))
            loader = loader.getParent();
        return loader != null;
    }

    static boolean isJdk8() {
        return "1.8".equals(System.getProperty("java.specification.version"));
    }

    private static Class<?> jdkClass(String name) throws ClassNotFoundException {
        return Class.forName(name, false, ClassLoader.getSystemClassLoader());
    }

    private static Field field(Class<?> type, String name) throws NoSuchFieldException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    /** Calls a method of this class in the role of another's initialiser. */
    private static native void asInitialiser(String className, String method);
}
