package services;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.apache.pekko.actor.AbstractActor;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Props;
import org.apache.pekko.io.Tcp;
import org.apache.pekko.io.TcpMessage;

/**
 * Two death pacts: the library closes a port whose owner stops, and that ends a watcher of ours.
 */
public final class Pacts {
    static final class Watcher extends AbstractActor {
        private final ActorRef port;
        private final ActorRef owner;

        Watcher(ActorRef port, ActorRef owner) {
            this.port = port;
            this.owner = owner;
        }

        @Override
        public void preStart() {
            getContext().watch(port);
            getContext().stop(owner);
        }

        @Override
        public void postStop() {
            getContext().getSystem().terminate();
        }

        @Override
        public Receive createReceive() {
            return receiveBuilder().build();
        }
    }

    static final class Owner extends AbstractActor {
        @Override
        public void preStart() {
            InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
            Tcp.get(getContext().getSystem())
                .manager()
                .tell(TcpMessage.bind(self(), address, 1), self());
        }

        @Override
        public Receive createReceive() {
            return receiveBuilder()
                .match(Tcp.Bound.class, bound -> giveUp(sender(), self()))
                .build();
        }

        private void giveUp(ActorRef port, ActorRef owner) {
            getContext().getSystem().actorOf(
                Props.create(Watcher.class, () -> new Watcher(port, owner)), "watcher");
        }
    }

    private Pacts() {}

    public static void main(String[] arguments) {
        ActorSystem.create("pacts").actorOf(Props.create(Owner.class, Owner::new), "owner");
    }
}
