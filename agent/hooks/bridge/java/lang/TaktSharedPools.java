package java.lang;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/**
 * The pools that the JDK keeps for everybody. A run of a warm JVM leaves their threads stopped for
 * good, so the next must find them new. See agent/host/standby/registries.c.
 */
public final class TaktSharedPools {
    private static boolean hasCommonThreads;
    /** For the delays and timeouts of CompletableFuture, from JDK 9 to 24. */
    private static ScheduledThreadPoolExecutor delayer;

    private TaktSharedPools() {}

    public static void startingThread(ForkJoinPool pool) {
        hasCommonThreads |= pool == ForkJoinPool.commonPool();
    }

    public static void madeDelayer(ScheduledThreadPoolExecutor made) {
        delayer = made;
    }

    /** Before a run begins. */
    static void reset() throws ReflectiveOperationException {
        if (hasCommonThreads)
            overwrite(ForkJoinPool.commonPool(), newCommonPool());
        hasCommonThreads = false;
        if (delayer != null && delayer.getLargestPoolSize() > 0) {
            overwrite(delayer, new ScheduledThreadPoolExecutor(1, delayer.getThreadFactory()));
            delayer.setRemoveOnCancelPolicy(true);
        }
    }

    private static Object newCommonPool() throws ReflectiveOperationException {
        if (TaktRegistries.isJdk8()) {
            Method make = ForkJoinPool.class.getDeclaredMethod("makeCommonPool");
            make.setAccessible(true);
            return make.invoke(null);
        }
        Constructor<?> make = ForkJoinPool.class.getDeclaredConstructor(byte.class);
        make.setAccessible(true);
        return make.newInstance((byte)0);
    }

    /** In place, since compiled code has the pool as a constant. */
    private static void overwrite(Object pool, Object fresh) throws ReflectiveOperationException {
        for (Class<?> type = pool.getClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (Modifier.isStatic(field.getModifiers()))
                    continue;
                field.setAccessible(true);
                field.set(pool, field.get(fresh));
            }
        }
    }
}
