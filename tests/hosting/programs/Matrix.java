package hosting;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.pekko.actor.AbstractActor;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Props;
import org.apache.pekko.dispatch.DispatcherPrerequisites;
import org.apache.pekko.dispatch.ExecutorServiceConfigurator;
import org.apache.pekko.dispatch.ExecutorServiceFactory;
import org.apache.pekko.dispatch.Futures;
import org.apache.pekko.routing.RoundRobinPool;
import org.apache.pekko.stream.javadsl.Sink;
import org.apache.pekko.stream.javadsl.Source;
import scala.concurrent.Await;
import scala.concurrent.ExecutionContextExecutor;
import scala.concurrent.duration.Duration;

/** A correct program: `Matrix DISPATCHER USER` adds the numbers to six on that dispatcher. */
public final class Matrix {
    private static final int LAST = 6;
    private static final String SETTINGS = String.join(
        "\n", "pekko { loglevel = WARNING, use-slf4j = off }",
        "fork-join.executor = fork-join-executor", "thread-pool.executor = thread-pool-executor",
        "blocking = ${pekko.actor.default-blocking-io-dispatcher}",
        "pinned { type = PinnedDispatcher, executor = thread-pool-executor }",
        "affinity { executor = affinity-pool-executor, affinity-pool-executor.parallelism-max = 4 }",
        "calling-thread.type = org.apache.pekko.testkit.CallingThreadDispatcherConfigurator",
        "cached.executor = \"hosting.Matrix$Custom\"", "scheduled = ${cached}",
        "work-stealing = ${cached}", "virtual.executor = virtual-thread-executor",
        "virtualized { executor = fork-join-executor, fork-join-executor.virtualize = on }");

    private static String dispatcher;

    public static final class Custom extends ExecutorServiceConfigurator {
        public Custom(Config config, DispatcherPrerequisites prerequisites) {
            super(config, prerequisites);
        }

        @Override
        public ExecutorServiceFactory createExecutorServiceFactory(String id,
                                                                   ThreadFactory threads) {
            return new ExecutorServiceFactory() {
                @Override
                public ExecutorService createExecutorService() {
                    if (id.equals("work-stealing"))
                        return new ForkJoinPool(2);
                    return id.equals("cached") ? Executors.newCachedThreadPool(threads)
                                               : Executors.newScheduledThreadPool(2, threads);
                }
            };
        }
    }

    private static final class Total {
        final AtomicInteger sum = new AtomicInteger(), left = new AtomicInteger(LAST);
        final CompletableFuture<Integer> result = new CompletableFuture<>();

        void add(int number) {
            sum.addAndGet(number);
            if (left.decrementAndGet() == 0)
                result.complete(sum.get());
        }
    }

    static final class Adder extends AbstractActor {
        private final Total total;

        Adder(Total total) {
            this.total = total;
        }

        @Override
        public Receive createReceive() {
            return receiveBuilder().match(Integer.class, total::add).build();
        }
    }

    /** Makes its adders from an actor, and feeds them both from there and from main. */
    static final class Parent extends AbstractActor {
        private final ActorRef child;

        Parent(Props adders) {
            child = getContext().actorOf(adders);
        }

        @Override
        public Receive createReceive() {
            return receiveBuilder().matchAny(number -> child.tell(number, getSelf())).build();
        }
    }

    private static int byActors(ActorSystem system, boolean isRouted) throws Exception {
        Total total = new Total();
        Props adder = Props.create(Adder.class, () -> new Adder(total)).withDispatcher(dispatcher);
        Props adders = isRouted ? new RoundRobinPool(2).props(adder) : adder;
        ActorRef[] targets = {system.actorOf(adders),
                              system.actorOf(Props.create(Parent.class, () -> new Parent(adders)))};
        for (int number = 1; number <= LAST; number++)
            targets[number % 2].tell(number, ActorRef.noSender());
        return total.result.get();
    }

    private static int byIsland(ActorSystem system) throws Exception {
        List<Integer> numbers = Source.range(1, 10 * LAST)
                                    .async(dispatcher)
                                    .take(LAST)
                                    .runWith(Sink.seq(), system)
                                    .toCompletableFuture()
                                    .get();
        return numbers.stream().mapToInt(Integer::intValue).sum();
    }

    private static int byFutures(ActorSystem system) throws Exception {
        ExecutionContextExecutor context = system.dispatchers().lookup(dispatcher);
        Total total = new Total();
        for (int i = 1; i <= LAST; i++) {
            int number = i;
            Futures.future(() -> number, system.dispatcher()).foreach(value -> {
                context.execute(() -> total.add(value));
                return null;
            }, context);
        }
        return total.result.get();
    }

    public static void main(String[] arguments) throws Exception {
        dispatcher = arguments[0];
        String user = arguments[1];
        ActorSystem system = ActorSystem.create(
            "matrix",
            ConfigFactory.parseString(SETTINGS).withFallback(ConfigFactory.load()).resolve());
        Set<Integer> sums = new TreeSet<>();
        if (user.matches("actor|all"))
            sums.add(byActors(system, false));
        if (user.matches("router|all"))
            sums.add(byActors(system, true));
        if (user.matches("island|all"))
            sums.add(byIsland(system));
        if (user.matches("future|all"))
            sums.add(byFutures(system));
        for (int sum : sums)
            System.out.println("sum " + sum);
        Await.ready(system.terminate(), Duration.Inf());
    }
}
