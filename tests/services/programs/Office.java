package services;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.apache.pekko.actor.AbstractActor;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Props;
import org.apache.pekko.pattern.Patterns;

/** Does what its arguments say, and then what each line of its input says. */
public final class Office {
    static final class Query {
        final int steps;

        Query(int steps) {
            this.steps = steps;
        }
    }

    static final class Letter {}

    static final class Plea {}

    static final class Insult {}

    /** Answers a query, by way of its assistant if it has one. */
    static final class Clerk extends AbstractActor {
        private final ActorRef assistant;
        private long sum;

        Clerk(ActorRef assistant) {
            this.assistant = assistant;
        }

        private void answer(Query query) {
            if (assistant != null) {
                assistant.tell(query.steps, getSender());
                return;
            }
            work(query.steps);
        }

        private void work(int steps) {
            for (int i = 0; i < steps; i++)
                sum = sum * 31 + i;
            getSender().tell(sum, getSelf());
        }

        @Override
        public Receive createReceive() {
            return receiveBuilder()
                .match(Query.class, this::answer)
                .match(Integer.class, this::work)
                .match(CountDownLatch.class, CountDownLatch::await)
                .match(Letter.class, letter -> sum++)
                .match(Insult.class, insult -> { throw new IllegalStateException("offended"); })
                .build();
        }
    }

    private final ActorSystem system = ActorSystem.create("office");
    private final ActorRef assistant = clerk("assistant", null);
    private final ActorRef front = clerk("front", assistant);
    private final ActorRef back = clerk("back", null);
    private final CountDownLatch lunch = new CountDownLatch(1);

    private ActorRef clerk(String name, ActorRef helper) {
        return system.actorOf(Props.create(Clerk.class, () -> new Clerk(helper)), name);
    }

    private static void ask(ActorRef clerk, int steps) {
        Patterns.ask(clerk, new Query(steps), Duration.ofMinutes(2)).toCompletableFuture().join();
    }

    /** Nobody answers either message. */
    private void askInVain(int letters) {
        for (int i = 0; i <= letters; i++) {
            Patterns
                .ask(back, i < letters ? new Letter() : new Plea(),
                     Duration.ofMillis(i < letters ? 1 : 50))
                .toCompletableFuture()
                .exceptionally(timeout -> null)
                .join();
        }
    }

    private void obey(String order) {
        String[] words = order.split("=");
        int count = words.length > 1 ? Integer.parseInt(words[1]) : 0;
        if (words[0].equals("query"))
            ask(front, count);
        for (int i = 0; words[0].equals("queries") && i < count; i++)
            ask(front, 10);
        if (words[0].equals("pile"))
            back.tell(lunch, ActorRef.noSender());
        for (int i = 0; words[0].equals("pile") && i < count; i++)
            back.tell(new Letter(), ActorRef.noSender());
        if (words[0].equals("clear")) {
            lunch.countDown();
            ask(back, 0);
        }
        if (words[0].equals("plead"))
            askInVain(count);
        if (words[0].equals("insult"))
            front.tell(new Insult(), ActorRef.noSender());
        if (words[0].equals("exit"))
            System.exit(0);
        System.out.println("did " + order);
    }

    public static void main(String[] arguments) throws Exception {
        Office office = new Office();
        for (String order : arguments)
            office.obey(order);
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String order; (order = input.readLine()) != null;)
            office.obey(order);
        System.exit(0);
    }
}
