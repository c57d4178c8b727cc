package generated;

import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Where a party runs, a slice at a time. */
final class Host {
    final Executor executor;
    final boolean mayBeInterrupted;

    Host(Executor executor, boolean mayBeInterrupted) {
        this.executor = executor;
        this.mayBeInterrupted = mayBeInterrupted;
    }

    static TimerTask timerTask(Runnable work) {
        return new TimerTask() {
            @Override
            public void run() {
                work.run();
            }
        };
    }

    static ExecutorService virtualThreads() throws ReflectiveOperationException {
        return (ExecutorService)Executors.class.getMethod("newVirtualThreadPerTaskExecutor")
            .invoke(null);
    }

    static Choices<Host> all() {
        Choices<Host> hosts = new Choices<>();
        hosts.add("Thread", main -> new Host(work -> new Thread(work).start(), true));
        hosts.add("FixedPool",
                  main -> new Host(main.program.own(Executors.newFixedThreadPool(2)), true));
        hosts.add("CachedPool",
                  main -> new Host(main.program.own(Executors.newCachedThreadPool()), true));
        hosts.add("ScheduledPool", main -> {
            ScheduledExecutorService pool = main.program.own(Executors.newScheduledThreadPool(2));
            return new Host(work -> pool.schedule(work, 100, TimeUnit.MICROSECONDS), true);
        });
        hosts.add("Timer", main -> {
            Timer timer = new Timer();
            main.program.atEnd(party -> timer.cancel());
            return new Host(work -> timer.schedule(timerTask(work), 0), true);
        });
        hosts.add("ForkJoinPool", main -> new Host(main.program.own(new ForkJoinPool(2)), false));
        hosts.add("CommonPool", main -> new Host(CompletableFuture::runAsync, false));
        if (Choices.JDK >= 21)
            hosts.add("VirtualThread", main -> new Host(main.program.own(virtualThreads()), true));
        Actors.addHostsTo(hosts);
        return hosts;
    }
}
