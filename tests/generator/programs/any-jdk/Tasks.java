package generated;

import java.util.*;
import java.util.concurrent.*;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Executors and futures. */
final class Tasks {
    /** It waits for every task, and no interrupt ends that. */
    private static final String CLOSE = "close";
    /** No interrupt ends these, and a pool can lose a task that comes as it is shut down. */
    private static final String ENDLESS_JOINS =
        "close|invoke|invokeAllUninterruptibly" + (Choices.JDK < 25 ? "|invokeAll" : "");

    private Tasks() {}

    static void addTo(Choices<Shared> kinds) {
        kinds.add("ThreadPoolExecutor", Shared.series(3, Tasks::threadPool));
        kinds.add("ScheduledThreadPoolExecutor", Shared.series(3, main -> {
            ScheduledThreadPoolExecutor pool = main.program.own(new ScheduledThreadPoolExecutor(2));
            return Shared.anyOf(new Calls(pool).except(CLOSE), new Calls(pool).only("schedule.*"));
        }));
        kinds.add("Executors", Shared.series(3, main -> {
            Census.count(Executors.class);
            return service(main, main.flip() ? Executors.newSingleThreadExecutor()
                                             : Executors.newCachedThreadPool());
        }));
        kinds.add("ExecutorCompletionService", main -> {
            Executor pool = main.program.own(Executors.newFixedThreadPool(2));
            return new Calls(new ExecutorCompletionService<>(pool));
        });
        kinds.add("FutureTask", Shared.series(12, Tasks::futureTask));
        kinds.add("CompletableFuture", Tasks::futures);
        kinds.add("ForkJoinPool", Shared.series(2, Tasks::forkJoinPool));
        kinds.add("ForkJoinTask", Tasks::forkJoinTasks);
        kinds.add("ParallelStream", main -> party -> {
            party.note(IntStream.range(0, 8).parallel().map(i -> i * main.program.tick()).sum());
            party.note(IntStream.range(0, 64).parallel().filter(i -> i % 5 == 4).findAny());
        });
        if (Choices.JDK < 21)
            return;
        kinds.add("VirtualThreads", Shared.series(3, main -> service(main, Host.virtualThreads())));
        kinds.add("StructuredTaskScope", main -> Scopes::use);
    }

    private static Shared service(Party main, ExecutorService pool) {
        String unwanted = pool instanceof ForkJoinPool ? ENDLESS_JOINS : CLOSE;
        Calls any = new Calls(main.program.own(pool)).as(ExecutorService.class).except(unwanted);
        return Shared.anyOf(any,
                            new Calls(pool).as(ExecutorService.class).except("shut.*|" + unwanted),
                            party -> party.note(pool.submit(Arguments.item(party), 1).isDone()));
    }

    private static Shared threadPool(Party main) {
        Program program = main.program;
        Choice.Maker<RejectedExecutionHandler> handlers = party
            -> party.<RejectedExecutionHandler>oneOf(
                new ThreadPoolExecutor.AbortPolicy(), new ThreadPoolExecutor.CallerRunsPolicy(),
                new ThreadPoolExecutor.DiscardPolicy(),
                new ThreadPoolExecutor.DiscardOldestPolicy(), (task, pool) -> program.tick());
        ThreadFactory threads = work -> new Thread(work, "worker " + program.tick());
        BlockingQueue<Runnable> queue =
            main.flip() ? new ArrayBlockingQueue<>(2) : new LinkedBlockingQueue<>(2);
        ThreadPoolExecutor pool =
            new ThreadPoolExecutor(1, 3, 1, TimeUnit.MILLISECONDS, queue, Census.count(threads)) {
                @Override
                protected void beforeExecute(Thread thread, Runnable task) {
                    program.tick();
                }

                @Override
                protected void afterExecute(Runnable task, Throwable thrown) {
                    program.tick();
                }

                @Override
                protected void terminated() {
                    program.tick();
                }
            };
        return Shared.anyOf(service(main, pool),
                            new Calls(pool)
                                .as(ThreadPoolExecutor.class)
                                .except(CLOSE)
                                .with(RejectedExecutionHandler.class, handlers));
    }

    private static Shared futureTask(Party main) {
        FutureTask<Object> task = new FutureTask<Object>(Arguments.item(main)) {
            @Override
            protected void done() {
                main.program.tick();
            }
        };
        return new Calls(task).as(FutureTask.class);
    }

    private static Shared futures(Party main) throws Exception {
        Executor pool = main.program.own(Executors.newFixedThreadPool(2));
        Choice.Maker<CompletableFuture<Object>> soon =
            party -> CompletableFuture.supplyAsync(Arguments.item(party)::call, pool);
        Choice.Maker<Shared> one = same -> {
            CompletableFuture<Object> future = new CompletableFuture<>();
            Function<Object, CompletableFuture<Object>> compose = x -> future;
            return Shared.anyOf(
                new Calls(future)
                    .with(Executor.class, party -> pool)
                    .with(CompletionStage.class, soon),
                party
                -> party.note(soon.make(party).thenCompose(compose).getNow("pending")),
                party
                -> party.note(CompletableFuture.anyOf(future, soon.make(party)).join()),
                party -> CompletableFuture.runAsync(() -> future.complete(1), task -> {
                    pool.execute(Census.count(task));
                }));
        };
        return Shared.series(10, one).make(main);
    }

    private static Shared forkJoinPool(Party main) {
        ForkJoinPool.ForkJoinWorkerThreadFactory threads =
            owner -> Census.count(ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(owner));
        ForkJoinPool pool = new ForkJoinPool(2, Census.count(threads), null, main.flip());
        return Shared.anyOf(service(main, pool),
                            new Calls(pool)
                                .except(ENDLESS_JOINS)
                                .with(ForkJoinTask.class, party -> new Sum(party.program, 2)));
    }

    private static Shared forkJoinTasks(Party main) {
        Program program = main.program;
        ForkJoinPool pool = program.own(new ForkJoinPool(2));
        return Shared.anyOf(
            party
            -> party.note(pool.invoke(new Sum(program, 3))),
            party
            -> party.note(new Sum(program, 2).invoke()),
            party
            -> pool.invoke(new Countdown(program, null, 3)),
            party
            -> new Calls(pool.submit(new Sum(program, 1))).as(Future.class).use(party),
            party -> pool.invoke(new Blocking(program)));
    }

    @SuppressWarnings("serial")
    private static final class Sum extends RecursiveTask<Integer> {
        private final Program program;
        private final int depth;

        Sum(Program program, int depth) {
            this.program = program;
            this.depth = depth;
            Census.count(this);
        }

        @Override
        protected Integer compute() {
            if (depth == 0)
                return program.tick();
            ForkJoinTask<Integer> left = new Sum(program, depth - 1).fork();
            return 3 * new Sum(program, depth - 1).compute() + left.join();
        }
    }

    @SuppressWarnings("serial")
    private static final class Countdown extends CountedCompleter<Void> {
        private final Program program;
        private final int depth;

        Countdown(Program program, Countdown parent, int depth) {
            super(parent, depth);
            this.program = program;
            this.depth = depth;
            Census.count(this);
        }

        @Override
        public void compute() {
            for (int i = 0; i < depth; i++)
                new Countdown(program, this, i).fork();
            tryComplete();
        }

        @Override
        public void onCompletion(CountedCompleter<?> last) {
            program.tick();
        }
    }

    @SuppressWarnings("serial")
    private static final class Blocking
        extends RecursiveAction implements ForkJoinPool.ManagedBlocker {
        private final Program program;

        Blocking(Program program) {
            this.program = program;
            Census.count(this);
        }

        @Override
        protected void compute() {
            try {
                ForkJoinPool.managedBlock(this);
            } catch (InterruptedException interrupted) {
                program.tick();
            }
        }

        @Override
        public boolean block() throws InterruptedException {
            TimeUnit.MICROSECONDS.sleep(100);
            return true;
        }

        @Override
        public boolean isReleasable() {
            return program.tick() % 4 == 0;
        }
    }
}
