package stock;

import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** Holds items, and sells one at a time. */
public final class Shelf {
    public interface Command {}

    public enum Restock implements Command { ONE }

    public static final class Sell implements Command {
        final ActorRef<Boolean> replyTo;

        public Sell(ActorRef<Boolean> replyTo) {
            this.replyTo = replyTo;
        }
    }

    private Shelf() {}

    public static Behavior<Command> holding(int items) {
        return Behaviors.receive(Command.class)
            .onMessageEquals(Restock.ONE, () -> holding(items + 1))
            .onMessage(Sell.class, sell -> sell(items, sell.replyTo))
            .build();
    }

    private static Behavior<Command> sell(int items, ActorRef<Boolean> replyTo) {
        replyTo.tell(items > 0);
        return holding(Math.max(items - 1, 0));
    }
}
