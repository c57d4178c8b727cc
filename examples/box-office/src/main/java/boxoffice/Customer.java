package boxoffice;

import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.AbstractBehavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.Receive;
import org.apache.pekko.actor.typed.javadsl.TimerScheduler;

/** Asks for a seat, hesitates, and pays. Gives up after a few attempts. */
final class Customer extends AbstractBehavior<Customer.Event> {
    interface Event {}

    private enum Step implements Event { ARRIVED, DECIDED, PAID, REFUSED }

    private static final class Offered implements Event {
        final int seat;

        Offered(int seat) {
            this.seat = seat;
        }
    }

    private static final Duration PATIENCE = Duration.ofSeconds(3);
    private static final int ATTEMPTS = 3;

    private final TimerScheduler<Event> timers;
    private final ActorRef<Seats.Command> seats;
    private final String name;
    private int attempts;
    private int seat;

    static Behavior<Event> create(ActorRef<Seats.Command> seats) {
        return Behaviors.setup(
            context -> Behaviors.withTimers(timers -> new Customer(context, timers, seats)));
    }

    private Customer(ActorContext<Event> context, TimerScheduler<Event> timers,
                     ActorRef<Seats.Command> seats) {
        super(context);
        this.timers = timers;
        this.seats = seats;
        this.name = context.getSelf().path().name();
        context.getSelf().tell(Step.ARRIVED);
    }

    @Override
    public Receive<Event> createReceive() {
        return newReceiveBuilder()
            .onMessageEquals(Step.ARRIVED, this::askForSeat)
            .onMessage(Offered.class, this::hesitate)
            .onMessageEquals(Step.DECIDED, this::pay)
            .onMessageEquals(Step.PAID, this::leaveWithTicket)
            .onMessageEquals(Step.REFUSED, this::tryAgain)
            .build();
    }

    private Behavior<Event> askForSeat() {
        attempts++;
        getContext().ask(Seats.Offer.class, seats, PATIENCE, this::hold, Customer::afterOffer);
        return this;
    }

    private Seats.Command hold(ActorRef<Seats.Offer> replyTo) {
        return new Seats.Hold(name, replyTo);
    }

    private static Event afterOffer(Seats.Offer offer, Throwable failure) {
        return failure == null && offer.seat.isPresent() ? new Offered(offer.seat.getAsInt())
                                                         : Step.REFUSED;
    }

    private Behavior<Event> hesitate(Offered offered) {
        seat = offered.seat;
        long longest = 2 * Seats.HOLD_TIME.toMillis();
        timers.startSingleTimer(Step.DECIDED,
                                Duration.ofMillis(ThreadLocalRandom.current().nextLong(longest)));
        return this;
    }

    private Behavior<Event> pay() {
        getContext().ask(Boolean.class, seats, PATIENCE, this::payment, Customer::afterPayment);
        return this;
    }

    private Seats.Command payment(ActorRef<Boolean> replyTo) {
        return new Seats.Pay(name, seat, replyTo);
    }

    private static Event afterPayment(Boolean accepted, Throwable failure) {
        return failure == null && accepted ? Step.PAID : Step.REFUSED;
    }

    private Behavior<Event> leaveWithTicket() {
        getContext().getLog().info("{} bought seat {}, ticket {}", name, seat, UUID.randomUUID());
        return Behaviors.stopped();
    }

    private Behavior<Event> tryAgain() {
        if (attempts == ATTEMPTS) {
            getContext().getLog().warn("{} goes home", name);
            return Behaviors.stopped();
        }
        timers.startSingleTimer(Step.ARRIVED, Seats.HOLD_TIME);
        return this;
    }
}
