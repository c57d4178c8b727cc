package planted;

import com.typesafe.config.ConfigFactory;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntConsumer;
import org.apache.pekko.actor.AbstractActor;
import org.apache.pekko.actor.AbstractActorWithTimers;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Props;
import org.apache.pekko.routing.ConsistentHashingPool;
import org.apache.pekko.routing.ConsistentHashingRouter.ConsistentHashable;
import org.apache.pekko.routing.RoundRobinPool;

/**
 * Programs that are each slow for one reason. Usage: Planted NAME. The properties `scale`,
 * `rounds`, `ledgers`, `hops`, `post` and `crunch` change the work; each round prints its
 * nanoseconds.
 */
public final class Planted {
    private static final int SCALE = Integer.getInteger("scale", 1);
    private static final int JOBS = 96;
    private static volatile CountDownLatch done;
    private static volatile long sink;

    public static final class Job implements ConsistentHashable {
        final int number;

        Job(int number) {
            this.number = number;
        }

        @Override
        public Object consistentHashKey() {
            return number % 4 == 0 ? number : -1;
        }
    }

    static void crunch(int amount) {
        long x = sink | 1;
        for (int i = 0; i < amount * SCALE; i++)
            x = (x ^ x >>> 7) * 31 + i;
        sink = x;
    }

    static void post(int amount) {
        long x = sink | 1;
        for (int i = 0; i < amount * SCALE; i++)
            x = (x ^ x >>> 7) * 33 + i;
        sink = x;
    }

    static void fetch() throws InterruptedException {
        Thread.sleep(20);
    }

    abstract static class Stage extends AbstractActor {
        private final ActorRef next;

        Stage(ActorRef next) {
            this.next = next;
        }

        abstract void handle() throws InterruptedException;

        @Override
        public Receive createReceive() {
            return receiveBuilder()
                .match(Job.class,
                       job -> {
                           handle();
                           if (next == null)
                               done.countDown();
                           else
                               next.tell(job, getSelf());
                       })
                .build();
        }
    }

    static final class Worker extends Stage {
        Worker(ActorRef next) {
            super(next);
        }

        @Override
        void handle() {
            crunch(Integer.getInteger("crunch", 30_000));
        }
    }

    static final class Ledger extends Stage {
        private final int amount;

        Ledger(int amount) {
            super(null);
            this.amount = amount;
        }

        @Override
        void handle() {
            post(amount);
        }
    }

    static final class Fetcher extends Stage {
        Fetcher() {
            super(null);
        }

        @Override
        void handle() throws InterruptedException {
            fetch();
        }
    }

    /** Hands a count on to the next of a ring. */
    static final class Relay extends AbstractActor {
        private final int amount;
        private ActorRef next;

        Relay(int amount) {
            this.amount = amount;
        }

        @Override
        public Receive createReceive() {
            return receiveBuilder()
                .match(ActorRef.class, other -> next = other)
                .match(Integer.class,
                       left -> {
                           crunch(amount);
                           if (left == 0)
                               done.countDown();
                           else
                               next.tell(left - 1, getSelf());
                       })
                .build();
        }
    }

    static final class Alarm extends AbstractActorWithTimers {
        @Override
        public Receive createReceive() {
            getTimers().startSingleTimer("once", new Job(0), java.time.Duration.ofMillis(30));
            return receiveBuilder().match(Job.class, job -> done.countDown()).build();
        }
    }

    private final ActorSystem system = ActorSystem.create(
        "planted",
        ConfigFactory.parseString("narrow { executor = thread-pool-executor, throughput = 1,"
                                  + " thread-pool-executor.fixed-pool-size = 2 }"));

    private static Props worker(ActorRef next) {
        return Props.create(Worker.class, () -> new Worker(next));
    }

    private ActorRef workers(ActorRef next) {
        return system.actorOf(new RoundRobinPool(8).props(worker(next)), "workers");
    }

    private ActorRef ledger(int usualAmount) {
        int amount = Integer.getInteger("post", usualAmount);
        int count = Integer.getInteger("ledgers", 1);
        Props props = Props.create(Ledger.class, () -> new Ledger(amount));
        return system.actorOf(count == 1 ? props : new RoundRobinPool(count).props(props),
                              "ledger");
    }

    private static IntConsumer feed(ActorRef first) {
        return job -> first.tell(new Job(job), ActorRef.noSender());
    }

    private IntConsumer ring(int size, int amount, int hops) {
        ActorRef[] relays = new ActorRef[size];
        for (int i = 0; i < size; i++)
            relays[i] =
                system.actorOf(Props.create(Relay.class, () -> new Relay(amount)), "relay" + i);
        for (int i = 0; i < size; i++)
            relays[i].tell(relays[(i + 1) % size], ActorRef.noSender());
        return job -> relays[0].tell(hops, ActorRef.noSender());
    }

    private IntConsumer build(String name) {
        Props fetcher = Props.create(Fetcher.class, Fetcher::new);
        switch (name) {
        case "serial": // The workers' method is the hottest, and yet the ledger decides.
            return feed(workers(ledger(15_000)));
        case "backlog":
            return feed(system.actorOf(worker(ledger(120_000)), "reader"));
        case "sequence":
            return ring(6, 30_000, JOBS);
        case "uneven":
            return feed(
                system.actorOf(new ConsistentHashingPool(4).props(worker(null)), "workers"));
        case "chatty":
            return ring(2, 0, Integer.getInteger("hops", 20_000));
        case "blocking":
            return feed(workers(system.actorOf(fetcher, "fetcher")));
        case "starved":
            return feed(system.actorOf(
                new RoundRobinPool(12).props(fetcher.withDispatcher("narrow")), "fetchers"));
        case "balanced":
            return feed(workers(null));
        case "alarm":
            return job -> system.actorOf(Props.create(Alarm.class, Alarm::new), "alarm");
        default:
            throw new IllegalArgumentException(name);
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        Planted planted = new Planted();
        IntConsumer start = planted.build(arguments[0]);
        int jobs = arguments[0].matches("sequence|chatty|alarm") ? 1 : JOBS;
        for (int round = Integer.getInteger("rounds", 1); round > 0; round--) {
            done = new CountDownLatch(jobs);
            long began = System.nanoTime();
            for (int job = 0; job < jobs; job++)
                start.accept(job);
            done.await();
            System.out.println(System.nanoTime() - began);
        }
        planted.system.terminate();
    }
}
