package stock;

import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** Carries orders to the shelf. */
public final class Clerk {
    private Clerk() {}

    public static Behavior<Shelf.Command> serving(ActorRef<Shelf.Command> shelf) {
        return Behaviors.receiveMessage(order -> {
            shelf.tell(order);
            return Behaviors.same();
        });
    }
}
