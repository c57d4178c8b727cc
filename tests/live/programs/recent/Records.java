package live;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** A typed guardian in the functional style, with what only recent JDKs have. */
public final class Records {
    record Seat(int row, List<String> names) {}

    static Behavior<Seat> booking(int sold, Map<String, Set<Seat>> last) {
        return Behaviors.receive(Seat.class)
            .onAnyMessage(seat -> booking(sold + last.size(), Map.of("last", Set.of(seat))))
            .build();
    }

    public static void main(String[] args) {
        Behavior<Seat> guardian = Behaviors.withTimers(timers -> booking(0, Map.of()));
        ActorSystem<Seat> system = ActorSystem.create(guardian, "records");
        system.tell(new Seat(1, List.of()));
        system.tell(new Seat(2, List.of("a", "b", "c")));
    }
}
