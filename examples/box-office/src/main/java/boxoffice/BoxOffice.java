package boxoffice;

import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.Terminated;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** More customers than seats: who gets one depends on timing. Closes when all have left. */
public final class BoxOffice {
    private static final int SEATS = 5;
    private static final int CUSTOMERS = 8;

    private BoxOffice() {}

    public static void main(String[] args) {
        ActorSystem.create(Behaviors.setup(BoxOffice::open), "box-office");
    }

    private static Behavior<Void> open(ActorContext<Void> context) {
        ActorRef<Seats.Command> seats = context.spawn(Seats.create(SEATS), "seats");
        for (int i = 1; i <= CUSTOMERS; i++) {
            context.watch(context.spawn(Customer.create(seats), "customer" + i));
        }
        return serving(context, CUSTOMERS);
    }

    private static Behavior<Void> serving(ActorContext<Void> context, int customers) {
        if (customers == 0) {
            context.getLog().info("The box office closes");
            return Behaviors.stopped();
        }
        return Behaviors.receive(Void.class)
            .onSignal(Terminated.class, left -> serving(context, customers - 1))
            .build();
    }
}
