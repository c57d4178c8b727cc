package generated;

import com.typesafe.config.ConfigFactory;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;
import org.apache.pekko.actor.*;
import org.apache.pekko.japi.pf.DeciderBuilder;
import org.apache.pekko.pattern.Patterns;
import org.apache.pekko.routing.*;
import org.apache.pekko.stream.BoundedSourceQueue;
import org.apache.pekko.stream.javadsl.Sink;
import org.apache.pekko.stream.javadsl.Source;
import scala.concurrent.Await;
import scala.concurrent.ExecutionContext;
import scala.concurrent.Promise;

/** Actors, streams and Scala's futures. All programs of a JVM share one actor system. */
final class Actors {
    private static final Duration SOON = Duration.ofMillis(10);
    private static ActorSystem system;

    private Actors() {}

    private static ActorSystem system() {
        if (system == null)
            system = ActorSystem.create(
                "generated",
                ConfigFactory.parseString(
                    "pekko { loglevel = OFF, stdout-loglevel = OFF, use-slf4j = off }"));
        return system;
    }

    private static ActorRef spawn(Party main, Props props) {
        ActorRef actor = system().actorOf(props);
        main.program.atEnd(party -> system.stop(actor));
        return actor;
    }

    private static Props member(Party creator, List<ActorRef> peers) {
        Party seeds = creator.another();
        return Props.create(Member.class, () -> {
            synchronized (seeds) {
                return new Member(seeds.another(), peers);
    }
});
}

static void addHostsTo(Choices<Host> hosts) {
    hosts.add("Actor", main -> {
        ActorRef actor = spawn(main, member(main, Collections.emptyList()));
        return new Host(work -> actor.tell(work, ActorRef.noSender()), false);
    });
    hosts.add("Dispatcher", main -> new Host(system().dispatcher(), false));
    hosts.add("ScalaGlobal", main -> new Host(ExecutionContext.global(), false));
}

static void addTo(Choices<Shared> kinds) {
    kinds.add("Actors", main -> {
        List<ActorRef> peers = new CopyOnWriteArrayList<>();
        for (int i = 0; i < 3; i++)
            peers.add(spawn(main, member(main, peers)));
        return talkingTo(peers);
    });
    kinds.add("Routers", main -> {
        Pool pool = main.<Pool>oneOf(
            new RoundRobinPool(2), new RandomPool(2), new SmallestMailboxPool(2),
            new BroadcastPool(2), new BalancingPool(2),
            new ScatterGatherFirstCompletedPool(2, SOON), new TailChoppingPool(2, SOON, SOON));
        List<ActorRef> peers = new CopyOnWriteArrayList<>();
        peers.add(spawn(main, pool.props(member(main, Collections.emptyList()))));
        return talkingTo(peers);
    });
    kinds.add("Streams", Actors::stream);
    kinds.add("Promise", Shared.series(12, main -> promise()));
}

private static Shared talkingTo(List<ActorRef> peers) {
    Shared tell = party -> party.oneOf(peers).tell(party.pick(4), ActorRef.noSender());
    return Shared.anyOf(tell, tell,
                        party
                        -> system.eventStream().publish(party.pick(2)),
                        party
                        -> party.note(Patterns.ask(party.oneOf(peers), "digest", SOON)
                                          .toCompletableFuture()
                                          .get(party.pick(8), party.unit())));
}

private static Shared stream(Party main) {
    Program program = main.program;
    Queue<Integer> results = new ConcurrentLinkedQueue<>();
    BoundedSourceQueue<Integer> queue =
        Source.<Integer>queue(4)
            .mapAsync(
                3,
                x -> CompletableFuture.supplyAsync(() -> x + program.tick(), system.dispatcher()))
            .async()
            .groupedWithin(3, SOON)
            .to(Sink.foreach(results::addAll))
            .run(system());
    program.atEnd(party -> queue.complete());
    return Shared.anyOf(
        party -> party.note(queue.offer(party.pick(8))), party -> party.note(results.poll()));
}

private static Shared promise() {
    Promise<Integer> promise = Promise.apply();
    return Shared.anyOf(
        party
        -> party.note(promise.trySuccess(party.pick(8))),
        party -> party.note(promise.future().value()), party -> {
            Program program = party.program;
            party.note(Await.result(
                promise.future().map(x -> x + program.tick(), ExecutionContext.global()),
                scala.concurrent.duration.Duration.create(party.pick(8), party.unit())));
        });
}

/** A number makes it do something random, which may pass on a smaller one. */
private static final class Member extends AbstractActorWithStash {
    private final Party party;
    private final List<ActorRef> peers;

    Member(Party party, List<ActorRef> peers) {
        this.party = party;
        this.peers = peers;
    }

    @Override
    public SupervisorStrategy supervisorStrategy() {
        SupervisorStrategy.Directive directive = party.<SupervisorStrategy.Directive>oneOf(
            SupervisorStrategy.restart(), SupervisorStrategy.resume(), SupervisorStrategy.stop());
        return new OneForOneStrategy(DeciderBuilder.matchAny(thrown -> directive).build());
    }

    @Override
    public Receive createReceive() {
        return receiveBuilder()
            .match(Runnable.class, Runnable::run)
            .matchEquals("digest", ask -> getSender().tell(party.toString(), getSelf()))
            .match(Integer.class, this::act)
            .matchAny(other -> party.note(other.getClass().getSimpleName()))
            .build();
    }

    private ActorRef somebody() {
        List<ActorRef> known = new ArrayList<>(peers);
        getContext().getChildren().forEach(known::add);
        known.add(getSelf());
        return party.oneOf(known);
    }

    private void act(int number) {
        party.note(number + " " + party.program.tick());
        if (number == 0)
            return;
        Integer next = number - 1;
        ActorContext context = getContext();
        party
            .<Runnable>oneOf(
                ()
                    -> somebody().tell(next, getSelf()),
                ()
                    -> somebody().forward(next, context),
                ()
                    -> context.actorSelection("*").tell(next, getSelf()),
                ()
                    -> context.watch(context.actorOf(member(party, peers))).tell(next, getSelf()),
                ()
                    -> context.getChildren().forEach(context::stop),
                ()
                    -> context.getChildren().forEach(
                        child -> child.tell(Kill.getInstance(), getSelf())),
                ()
                    -> system.eventStream().subscribe(
                        getSelf(), party.flip() ? Integer.class : DeadLetter.class),
                ()
                    -> system.scheduler().scheduleOnce(Duration.ofMillis(party.pick(2)), somebody(),
                                                       next, context.dispatcher(), getSelf()),
                ()
                    -> Patterns.pipe(Patterns.ask(somebody(), "digest", SOON), context.dispatcher())
                           .to(getSelf()),
                ()
                    -> context.setReceiveTimeout(SOON),
                this::stash, this::unstashAll, () -> party.note(1 / (party.pick(2))))
            .run();
    }
}
}
