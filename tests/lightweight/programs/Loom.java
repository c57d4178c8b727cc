package lightweight;

import java.lang.reflect.InvocationTargetException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;

/** What JDK 21 brought, for programs that are compiled for JDK 8. */
final class Loom {
    interface Work {
        void run() throws Exception;
    }

    private Loom() {}

    private static Object call(String type, String method, Object on, Object... arguments)
        throws Exception {
        Class<?>[] types = arguments.length == 0 ? null : new Class<?>[] {Callable.class};
        try {
            return Class.forName(type).getMethod(method, types).invoke(on, arguments);
        } catch (InvocationTargetException thrown) {
            throw(Exception) thrown.getCause();
        }
    }

    static Thread start(String name, Work work) throws Exception {
        Object builder = call("java.lang.Thread", "ofVirtual", null);
        Thread thread =
            ((ThreadFactory)call("java.lang.Thread$Builder", "factory", builder)).newThread(() -> {
                try {
                    work.run();
                } catch (Exception thrown) {
                    throw new IllegalStateException(thrown);
                }
            });
        thread.setName(name);
        thread.start();
        return thread;
    }

    /** Runs each on a virtual thread, and joins them. */
    static void all(Work... works) throws Exception {
        Thread[] threads = new Thread[works.length];
        for (int i = 0; i < works.length; i++)
            threads[i] = start(String.valueOf((char)('a' + i)), works[i]);
        for (Thread thread : threads)
            thread.join();
    }

    static ExecutorService executor() throws Exception {
        return (ExecutorService)call(Executors.class.getName(), "newVirtualThreadPerTaskExecutor",
                                     null);
    }

    /** Forks each in a StructuredTaskScope that the first failure cancels, and joins it. */
    static void inScope(Callable<?>... tasks) throws Exception {
        String type = "java.util.concurrent.StructuredTaskScope";
        Object scope =
            Class.forName(type).isInterface()
                ? call(type, "open", null)
                : Class.forName(type + "$ShutdownOnFailure").getConstructor().newInstance();
        try (AutoCloseable closing = (AutoCloseable)scope) {
            for (Callable<?> task : tasks)
                call(type, "fork", closing, task);
            call(type, "join", closing);
        } catch (RuntimeException failed) {
            /* From JDK 25 on, `join` throws the failure. */
        }
    }
}
