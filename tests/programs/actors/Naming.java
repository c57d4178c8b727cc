package actors;

import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.SupervisorStrategy;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.japi.function.Function;

/** Typed actors that have no class of their own, in each style that the Java API offers. */
public final class Naming {
    private static final class Built {
        static Behavior<String> create() {
            return Behaviors.receive(String.class).onAnyMessage(text -> Behaviors.same()).build();
        }
    }

    private static final class Wrapped {
        static Behavior<String> create() {
            Behavior<String> inner = Behaviors.withTimers(timers -> Behaviors.ignore());
            return Behaviors.supervise(inner).onFailure(SupervisorStrategy.restart());
        }
    }

    private static final class Anonymous {
        static Behavior<String> create() {
            return Behaviors.setup(new Function<ActorContext<String>, Behavior<String>>() {
                private static final long serialVersionUID = 1;

                @Override
                public Behavior<String> apply(ActorContext<String> context) {
                    return Behaviors.ignore();
                }
            });
        }
    }

    public static void main(String[] args) {
        ActorSystem.create(Behaviors.setup(context -> {
            context.spawn(Built.create(), "built");
            context.spawn(Wrapped.create(), "wrapped");
            context.spawn(Anonymous.create(), "anonymous");
            return Behaviors.stopped();
        }),
                           "naming");
    }
}
