package lightweight;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CountedCompleter;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Future;
import java.util.concurrent.RecursiveTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Scenes with fork-join tasks. Each prints one line, and fails if that is the second argument. */
@SuppressWarnings("serial")
public final class Forks {
    private final List<Object> seen = Collections.synchronizedList(new ArrayList<>());
    private final AtomicInteger atomic = new AtomicInteger();
    private int count;

    private final class Sum extends RecursiveTask<Integer> {
        private final int[] numbers;
        private final int from, to;

        Sum(int[] numbers, int from, int to) {
            this.numbers = numbers;
            this.from = from;
            this.to = to;
        }

        @Override
        protected Integer compute() {
            if (to - from == 1) {
                seen.add(from);
                return numbers[from]++;
            }
            ForkJoinTask<Integer> first = new Sum(numbers, from, (from + to) / 2).fork();
            return new Sum(numbers, (from + to) / 2, to).compute() + first.join();
        }
    }

    private final class Leaves extends CountedCompleter<Void> {
        private final int depth;
        private Leaves first, second;
        int leaves = 1;

        Leaves(Leaves parent, int depth) {
            super(parent);
            this.depth = depth;
        }

        @Override
        public void compute() {
            if (depth > 0) {
                setPendingCount(2);
                (first = new Leaves(this, depth - 1)).fork();
                (second = new Leaves(this, depth - 1)).fork();
            }
            tryComplete();
        }

        @Override
        public void onCompletion(CountedCompleter<?> caller) {
            if (depth > 0)
                leaves = first.leaves + second.leaves;
        }
    }

    private static boolean block(CountDownLatch latch) throws InterruptedException {
        latch.countDown();
        ForkJoinPool.managedBlock(new ForkJoinPool.ManagedBlocker() {
            @Override
            public boolean block() throws InterruptedException {
                latch.await();
                return true;
            }

            @Override
            public boolean isReleasable() {
                return latch.getCount() == 0;
            }
        });
        return ForkJoinTask.inForkJoinPool();
    }

    /** Each way to use a pool, with one right answer. */
    private Object ways() throws Exception {
        List<Object> answers = new ArrayList<>();
        int[] numbers = IntStream.range(0, 16).toArray();
        answers.add(new Sum(numbers, 0, 16).invoke());
        ForkJoinPool pool = new ForkJoinPool(2);
        answers.add(pool.invoke(new Sum(numbers, 0, 16)));
        Leaves root = new Leaves(null, 3);
        root.invoke();
        answers.add(root.leaves);
        Arrays.parallelSetAll(numbers, i -> numbers[i] * 2);
        answers.add(Arrays.stream(numbers).parallel().boxed().collect(Collectors.toSet()).size());
        answers.add(CompletableFuture.supplyAsync(() -> 20)
                        .thenCombineAsync(CompletableFuture.supplyAsync(() -> 22), Integer::sum)
                        .get());
        answers.add(CompletableFuture.supplyAsync(ForkJoinTask::inForkJoinPool, pool).get());
        answers.add(CompletableFuture.supplyAsync(() -> new Sum(numbers, 0, 2).invoke()).get());

        CountDownLatch all = new CountDownLatch(4);
        List<ForkJoinTask<Boolean>> blockers = new ArrayList<>();
        for (int i = 0; i < 4; i++)
            blockers.add(pool.submit((Callable<Boolean>)() -> block(all)));
        all.await();
        for (ForkJoinTask<Boolean> blocker : blockers)
            blocker.join();
        for (int i = 0; i < 5; i++)
            pool.execute(atomic::incrementAndGet);
        while (!pool.isQuiescent())
            Thread.sleep(1);
        answers.add(atomic.get());

        CountDownLatch asleep = new CountDownLatch(1);
        pool.execute(() -> {
            try {
                asleep.countDown();
                Thread.sleep(3_600_000);
            } catch (InterruptedException expected) {
                count = 7;
            }
        });
        asleep.await();
        pool.shutdownNow();
        answers.add(pool.awaitTermination(1, TimeUnit.MINUTES) ? count : -1);
        return answers;
    }

    /** What differs from run to run on a plain JVM. */
    private Object order() throws Exception {
        ForkJoinPool pool = new ForkJoinPool(3);
        pool.invoke(new Sum(new int[32], 0, 32));
        IntStream.range(0, 64).parallel().forEach(i -> {
            seen.add(i + " " + Thread.currentThread().getName());
            Thread.yield();
        });
        seen.add(numbers().filter(i -> i % 7 == 6).findAny());
        seen.add(pool.getStealCount() + " " + pool.getPoolSize());
        return seen;
    }

    private void note(Callable<?> question) {
        try {
            seen.add(question.call());
        } catch (Exception thrown) {
            seen.add(thrown);
        }
    }

    private static int nap(int millis) throws InterruptedException {
        Thread.sleep(millis);
        return millis;
    }

    /** Outcomes that a race decides. */
    private Object chances() throws Exception {
        ForkJoinPool pool = new ForkJoinPool(2);
        for (int i = 0; i < 4; i++) {
            int round = i;
            note(() -> pool.submit(() -> nap(round)).get(1, TimeUnit.MILLISECONDS));
            note(() -> pool.submit(() -> nap(round)).cancel(true));
            note(()
                     -> pool.submit(() -> ForkJoinTask.adapt(() -> 1 / (round / 4)).fork().join())
                            .get());
            note(() -> pool.invokeAny(Arrays.asList(() -> nap(1), () -> nap(round))));
            note(()
                     -> pool.invokeAll(Arrays.asList(atomic::incrementAndGet, atomic::get))
                            .get(1)
                            .get());
            note(() -> pool.submit(() -> numbers().unordered().limit(5).sum()).get());
            note(() -> numbers().filter(n -> n % 9 == round).skip(3).findFirst());
            note(() -> numbers().map(n -> 1 / (n % 300)).sum());
            note(() -> new Sum(new int[4], 0, 4).fork().tryUnfork());
            note(() -> pool.getActiveThreadCount() + " " + pool.getQueuedSubmissionCount());
            note(() -> ForkJoinPool.commonPool().awaitQuiescence(1, TimeUnit.MINUTES));
        }
        if (pool instanceof ScheduledExecutorService)
            raceWithDelays((ScheduledExecutorService)pool);
        CountDownLatch handled = new CountDownLatch(2);
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> {
            seen.add(thrown);
            handled.countDown();
        });
        pool.execute(() -> new ArrayList<>().iterator().next());
        ForkJoinPool.commonPool().execute(() -> new ArrayList<>().iterator().next());
        handled.await();
        numbers().limit(8).forEachOrdered(seen::add);
        Thread.currentThread().interrupt();
        note(() -> pool.submit(() -> nap(2)).get());
        seen.add(Thread.interrupted());

        List<ForkJoinTask<?>> late = new ArrayList<>();
        for (int i = 0; i < 5; i++)
            late.add(pool.submit(() -> new CountDownLatch(1).await(3, TimeUnit.MILLISECONDS)));
        pool.shutdownNow();
        note(() -> pool.submit(() -> 0));
        seen.add(pool.isTerminated());
        seen.add(pool.awaitTermination(1, TimeUnit.MINUTES));
        for (ForkJoinTask<?> task : late)
            seen.add(task.isCancelled() + " " + task.isCompletedNormally());
        return new ArrayList<>(seen);
    }

    /** From JDK 25 on. */
    private void raceWithDelays(ScheduledExecutorService pool) throws Exception {
        Future<?> ticks =
            pool.scheduleAtFixedRate(atomic::incrementAndGet, 0, 200, TimeUnit.MICROSECONDS);
        for (int i = 0; i < 8; i++) {
            Future<?> soon = pool.schedule(atomic::get, i * 100, TimeUnit.MICROSECONDS);
            CompletableFuture<Integer> racing = CompletableFuture.supplyAsync(atomic::get, pool);
            CompletableFuture.class.getMethod("orTimeout", long.class, TimeUnit.class)
                .invoke(racing, i * 50, TimeUnit.MICROSECONDS);
            note(racing::get);
            note(() -> soon.cancel(false) ? null : soon.get());
        }
        ticks.cancel(false);
    }

    private static IntStream numbers() {
        return IntStream.range(0, 1000).parallel();
    }

    private Object play(String scene) throws Exception {
        switch (scene) {
        case "ways":
            return ways();
        case "order":
            return order();
        case "chances":
            return chances();
        case "field":
            IntStream.range(0, 2).parallel().forEach(i -> count++);
            return count;
        case "atomic":
            IntStream.range(0, 2).parallel().forEach(i -> atomic.set(atomic.get() + 1));
            return atomic;
        case "deadlock":
            Object[] locks = {new Object(), new Object()};
            IntStream.range(0, 2).parallel().forEach(i -> {
                synchronized (locks[i]) {
                    synchronized (locks[1 - i]) {
                        count++;
        }
    }
});
return count;
default:
throw new IllegalArgumentException(scene);
}
}

public static void main(String[] arguments) throws Exception {
    String outcome = new Forks().play(arguments[0]).toString();
    System.out.println(outcome);
    if (arguments.length > 1 && outcome.equals(arguments[1]))
        System.exit(1);
}
}
