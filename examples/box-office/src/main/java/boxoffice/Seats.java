package boxoffice;

import java.time.Duration;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.AbstractBehavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.Receive;
import org.apache.pekko.actor.typed.javadsl.TimerScheduler;

/** Holds a seat for a customer for a short while, and frees it if no payment comes. */
final class Seats extends AbstractBehavior<Seats.Command> {
    interface Command {}

    static final class Hold implements Command {
        final String customer;
        final ActorRef<Offer> replyTo;

        Hold(String customer, ActorRef<Offer> replyTo) {
            this.customer = customer;
            this.replyTo = replyTo;
        }
    }

    static final class Offer {
        final OptionalInt seat;

        Offer(OptionalInt seat) {
            this.seat = seat;
        }
    }

    static final class Pay implements Command {
        final String customer;
        final int seat;
        final ActorRef<Boolean> replyTo;

        Pay(String customer, int seat, ActorRef<Boolean> replyTo) {
            this.customer = customer;
            this.seat = seat;
            this.replyTo = replyTo;
        }
    }

    private static final class Expire implements Command {
        final int seat;

        Expire(int seat) {
            this.seat = seat;
        }
    }

    static final Duration HOLD_TIME = Duration.ofMillis(200);

    private final TimerScheduler<Command> timers;
    private final String[] holders;

    static Behavior<Command> create(int seats) {
        return Behaviors.setup(
            context -> Behaviors.withTimers(timers -> new Seats(context, timers, seats)));
    }

    private Seats(ActorContext<Command> context, TimerScheduler<Command> timers, int seats) {
        super(context);
        this.timers = timers;
        this.holders = new String[seats];
    }

    @Override
    public Receive<Command> createReceive() {
        return newReceiveBuilder()
            .onMessage(Hold.class, this::onHold)
            .onMessage(Pay.class, this::onPay)
            .onMessage(Expire.class, this::onExpire)
            .build();
    }

    private Behavior<Command> onHold(Hold hold) {
        OptionalInt free = IntStream.range(0, holders.length).filter(this::isFree).findFirst();
        if (free.isPresent()) {
            int seat = free.getAsInt();
            holders[seat] = hold.customer;
            timers.startSingleTimer(seat, new Expire(seat), HOLD_TIME);
        }
        hold.replyTo.tell(new Offer(free));
        return this;
    }

    private boolean isFree(int seat) {
        return holders[seat] == null;
    }

    private Behavior<Command> onPay(Pay pay) {
        boolean stillHeld = pay.customer.equals(holders[pay.seat]);
        if (stillHeld) {
            timers.cancel(pay.seat);
        }
        pay.replyTo.tell(stillHeld);
        return this;
    }

    private Behavior<Command> onExpire(Expire expire) {
        getContext().getLog().info("{} lost seat {}", holders[expire.seat], expire.seat);
        holders[expire.seat] = null;
        return this;
    }
}
