package hosting;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.*;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;

/**
 * Each scene makes the JDK call the program back. The callback then spins until another thread has
 * used the same object, or one of the same kind.
 */
public final class Callbacks {
    interface Action {
        void run() throws Exception;
    }

    private static volatile Thread rival;
    private static volatile boolean isDone;

    private static void meet() {
        Thread thread = rival;
        rival = null;
        if (thread == null)
            return;
        thread.start();
        while (!isDone)
            continue;
    }

    private static void scene(String name, Action first, Action second) throws Exception {
        isDone = false;
        Thread thread = rival = new Thread(() -> {
            try {
                second.run();
            } catch (Exception failure) {
                failure.printStackTrace();
            }
            isDone = true;
        });
        first.run();
        while (!isDone)
            Thread.yield();
        thread.join();
        System.out.println(name);
    }

    static final class Key implements Delayed {
        final String meetsIn;

        Key(String meetsIn) {
            this.meetsIn = meetsIn;
        }

        private int in(String method) {
            if (meetsIn.equals(method))
                meet();
            return 0;
        }

        @Override
        public int hashCode() {
            return in("hashCode");
        }

        @Override
        public boolean equals(Object other) {
            return in("equals") == 0;
        }

        @Override
        public int compareTo(Delayed other) {
            return in("compareTo");
        }

        @Override
        public long getDelay(TimeUnit unit) {
            return in("getDelay");
        }

        @Override
        public String toString() {
            return "key" + in("toString");
        }
    }

    static final class Late {
        static volatile int flag;

        static {
            new Thread(() -> {}).start();
            meetBriefly();
            raise();
        }

        static void raise() {
            flag = 1;
        }
    }

    /** The rival cannot finish before the caller does, so this only lets it come close. */
    private static void meetBriefly() {
        Thread thread = rival;
        thread.start();
        try {
            thread.join(200);
        } catch (InterruptedException never) {
            throw new AssertionError(never);
        }
    }

    private static void block() {
        new Semaphore(0).release();
    }

    private static ThreadPoolExecutor pool(String meetsIn) {
        Key key = new Key(meetsIn);
        ThreadFactory threads = work -> new Thread(work, "worker" + key.in("newThread"));
        return new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(),
                                      threads, (work, pool) -> key.in("rejected")) {
            @Override
            protected void beforeExecute(Thread thread, Runnable work) {
                key.in("beforeExecute");
            }

            @Override
            protected void afterExecute(Runnable work, Throwable thrown) {
                key.in("afterExecute");
            }

            @Override
            protected void terminated() {
                key.in("terminated");
            }
        };
    }

    @SuppressWarnings("serial")
    private static void blockingClasses() throws Exception {
        for (String method : "newThread beforeExecute afterExecute rejected terminated".split(" "))
            scene(method, () -> {
                ThreadPoolExecutor pool = pool(method);
                pool.execute(() -> {});
                pool.shutdown();
                pool.execute(() -> {});
            }, Callbacks::block);
        scene("done", new FutureTask<Integer>(() -> 1) {
            @Override
            protected void done() {
                meet();
            }
        } ::run, Callbacks::block);
        scene("onAdvance", new Phaser(1) {
            @Override
            protected boolean onAdvance(int phase, int parties) {
                meet();
                return true;
            }
        } ::arrive, Callbacks::block);
        scene("tryAcquire", () -> new AbstractQueuedSynchronizer() {
            @Override
            protected boolean tryAcquire(int unused) {
                meet();
                return true;
            }
        }.acquire(1), Callbacks::block);
        scene("executor",
              () -> CompletableFuture.runAsync(() -> {}, work -> meet()), Callbacks::block);
        scene("getDelay",
              () -> new DelayQueue<>(Arrays.asList(new Key("getDelay"))).poll(), Callbacks::block);
        BlockingQueue<Key> queue = new PriorityBlockingQueue<>(Arrays.asList(new Key("")));
        scene("priority", () -> queue.add(new Key("compareTo")), Callbacks::block);
    }

    private static void collections() throws Exception {
        Map<Key, Key> map = new ConcurrentHashMap<>(), sorted = new ConcurrentSkipListMap<>();
        List<Key> list = new CopyOnWriteArrayList<>(Arrays.asList(new Key("toString")));
        map.put(new Key(""), new Key("toString"));
        sorted.putAll(map);
        Action look = () -> map.get(new Key(""));
        scene("hashCode", () -> map.get(new Key("hashCode")), look);
        scene("toString", map::toString, look);
        scene("equals", () -> map.put(new Key("equals"), new Key("")), look);
        scene("compute",
              ()
                  -> map.compute(new Key(""), (key, old) -> new Key("in" + new Key("toString"))),
              look);
        scene("compareTo", () -> sorted.get(new Key("compareTo")), sorted::size);
        scene("element", () -> list.contains(new Key("equals")), list::size);
        scene("removeIf", () -> list.removeIf(key -> key.toString().isEmpty()), list::size);
    }

    private volatile String text;

    private static void accesses() throws Exception {
        Callbacks none = null, some = new Callbacks();
        scene("null", () -> {
            try {
                System.out.println(none.text);
            } catch (NullPointerException expected) {
                Thread thread = rival;
                thread.start();
                thread.join();
            }
        }, () -> some.text = "");
    }

    /** Threads fight over a few bins, with functions that are slow and sometimes throw. */
    private static void contend() throws Exception {
        Map<Integer, Integer> map = new ConcurrentHashMap<>();
        List<Integer> list = new CopyOnWriteArrayList<>(Arrays.asList(1, 2));
        List<Integer> part = new CopyOnWriteArrayList<>(list).subList(0, 2);
        int[] digests = new int[4];
        Thread[] threads = new Thread[digests.length];
        for (int t = 0; t < threads.length; t++) {
            int self = t;
            threads[t] = new Thread(() -> {
                for (int i = 0; i < 100; i++)
                    digests[self] =
                        digests[self] * 31 + fight(map, i % 2 == 0 ? list : part, self + i);
            });
            threads[t].start();
        }
        for (Thread thread : threads)
            thread.join();
        System.out.println(Arrays.toString(digests));
    }

    private static int slowly(int value) {
        Thread.yield();
        if (value % 5 == 0)
            throw new IllegalStateException();
        return value;
    }

    private static int fight(Map<Integer, Integer> map, List<Integer> list, int value) {
        try {
            map.remove(value % 3);
            list.replaceAll(old -> slowly(value) + old % 7);
            return list.get(0) + map.computeIfAbsent(value % 2, key -> slowly(value + 1)) +
                map.merge(value % 2, value, (old, given) -> slowly(old + given));
        } catch (IllegalStateException planned) {
            return map.size();
        }
    }

    /** All of these fall into one bin, which becomes a tree. */
    static final class Colliding implements Comparable<Colliding> {
        final int value;
        final Runnable inEquals;

        Colliding(int value, Runnable inEquals) {
            this.value = value;
            this.inEquals = inEquals;
        }

        @Override
        public int hashCode() {
            return 1;
        }

        @Override
        public boolean equals(Object other) {
            inEquals.run();
            return ((Colliding)other).value == value;
        }

        @Override
        public int compareTo(Colliding other) {
            return value - other.value;
        }
    }

    /** One writer parks for a reader, with the bin's monitor. A second wants that monitor. */
    private static void collide() throws Exception {
        Map<Colliding, Integer> map = new ConcurrentHashMap<>(256);
        for (int i = 0; i < 40; i++)
            map.put(new Colliding(i, () -> {}), i);
        Thread[] writers = new Thread[2];
        map.get(new Colliding(39, () -> {
            for (int i = 0; i < writers.length && writers[i] == null; i++) {
                Colliding key = new Colliding(i, () -> {});
                (writers[i] = new Thread(() -> map.remove(key))).start();
                while (writers[i].getState() == Thread.State.RUNNABLE)
                    Thread.yield();
            }
        }));
        for (Thread writer : writers)
            writer.join();
        System.out.println(map.size());
    }

    /** As a `join` may. */
    private static void outlast() throws Exception {
        Thread thread = new Thread(() -> isDone = true);
        synchronized (thread) {
            thread.start();
            while (!isDone)
                Thread.yield();
        }
        thread.join();
        System.out.println(thread.isAlive());
    }

    public static void main(String[] arguments) throws Exception {
        if (arguments[0].equals("contend")) {
            contend();
        } else if (arguments[0].equals("outlast")) {
            outlast();
        } else if (arguments[0].equals("collide")) {
            collide();
        } else if (arguments[0].equals("initialiser")) {
            scene("initialiser", () -> Late.raise(), () -> System.out.print(Late.flag));
        } else {
            blockingClasses();
            collections();
            accesses();
        }
    }
}
