package viewer;

import akka.actor.AbstractActor;
import akka.actor.ActorRef;
import akka.actor.ActorSystem;
import akka.actor.Props;
import java.util.concurrent.CountDownLatch;

/** Usage: Crowd ACTORS BALLS THROWS. Each ball is thrown on that often, or with -1 for ever. */
public final class Crowd {
    static ActorRef[] players;
    static CountDownLatch landed;

    static class Player extends AbstractActor {
        private final int seat;

        Player(int seat) {
            this.seat = seat;
        }

        @Override
        public Receive createReceive() {
            return receiveBuilder().match(Integer.class, this::pass).build();
        }

        private void pass(Integer throwsLeft) {
            if (throwsLeft == 0)
                landed.countDown();
            else
                players[(seat + 13) % players.length].tell(Math.max(-1, throwsLeft - 1), self());
        }
    }

    static final class Keeper extends Player {
        Keeper(int seat) {
            super(seat);
        }
    }

    static final class Coach extends AbstractActor {
        Coach(int balls, int throwCount) {
            for (int i = 0; i < players.length; i++)
                players[i] = getContext().actorOf(
                    Props.create(i % 5 == 0 ? Keeper.class : Player.class, i), "player" + i);
            for (int i = 0; i < balls; i++)
                players[(int)((long)i * players.length / balls)].tell(throwCount, self());
        }

        @Override
        public Receive createReceive() {
            return receiveBuilder().build();
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        int balls = Integer.parseInt(arguments[1]);
        players = new ActorRef[Integer.parseInt(arguments[0])];
        landed = new CountDownLatch(balls);
        ActorSystem.create("crowd").actorOf(
            Props.create(Coach.class, balls, Integer.parseInt(arguments[2])), "coach");
        landed.await();
        System.exit(0);
    }
}
