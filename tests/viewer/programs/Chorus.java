package viewer;

import akka.actor.AbstractActor;
import akka.actor.ActorRef;
import akka.actor.ActorSystem;
import akka.actor.Props;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import takt.api.Display;

/** Two singers race to a listener, who prints their names in the order in which it heard them. */
public final class Chorus {
    static final String MARKUP = "</script><img src=x onerror=alert(1)><b>";
    static final CountDownLatch DONE = new CountDownLatch(1);
    static boolean fails;

    static final class Line {
        final String singer;
        final String words = MARKUP;

        Line(String singer) {
            this.singer = singer;
        }
    }

    static final class Singer extends AbstractActor {
        private final ActorRef listener;
        private long breath;

        Singer(ActorRef listener) {
            this.listener = listener;
        }

        @Override
        public Receive createReceive() {
            return receiveBuilder().matchEquals("sing", cue -> sing()).build();
        }

        private void sing() {
            for (int i = 0; i < 500_000; i++)
                breath += i % 7;
            listener.tell(new Line(self().path().name()), self());
        }
    }

    static final class Listener extends AbstractActor {
        private final List<String> heard = new ArrayList<>();
        private final String motto = MARKUP;

        @Override
        public Receive createReceive() {
            return receiveBuilder().match(Line.class, this::hear).build();
        }

        private void hear(Line line) {
            heard.add(line.singer);
            System.out.println("heard " + heard + " " + motto);
            if (heard.size() < 2)
                return;
            DONE.countDown();
            if (fails)
                throw new IllegalStateException(motto);
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        fails = arguments.length > 0;
        Thread.currentThread().setName(MARKUP);
        ActorSystem system = ActorSystem.create("chorus");
        Display.shape("listener", "robot");
        Display.position("listener", 0, 0.5, 2);
        ActorRef listener = system.actorOf(Props.create(Listener.class, Listener::new), "listener");
        // As near to markup as an actor's name can come.
        system.actorOf(Props.empty(), "&lt;b&gt;'");
        for (String name : new String[] {"alto", "bass"})
            system.actorOf(Props.create(Singer.class, () -> new Singer(listener)), name)
                .tell("sing", ActorRef.noSender());
        DONE.await();
        system.terminate();
    }
}
