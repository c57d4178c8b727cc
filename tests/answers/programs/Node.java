package planted;

import com.typesafe.config.ConfigFactory;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.apache.pekko.actor.AbstractActor;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.actor.Props;
import org.apache.pekko.pattern.Patterns;

/**
 * One of a chain of actor systems on the loopback interface. With no argument it is the last, and
 * answers. Otherwise it passes requests on to the port that is given, or with a count as well it
 * makes that many. A server writes its port to the file that the property `port.file` names, and
 * serves until its standard input ends.
 */
public final class Node {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    static final class Link extends AbstractActor {
        private final ActorRef next;

        Link(ActorRef next) {
            this.next = next;
        }

        @Override
        public Receive createReceive() {
            return receiveBuilder()
                .match(Integer.class,
                       request -> next == null, request -> getSender().tell("done", getSelf()))
                .match(Integer.class, request -> next.forward(request, getContext()))
                .build();
        }
    }

    static final class Client extends AbstractActor {
        private final ActorRef server;
        private final CountDownLatch left;

        Client(ActorRef server, CountDownLatch left) {
            this.server = server;
            this.left = left;
            server.tell(0, getSelf());
        }

        @Override
        public Receive createReceive() {
            return receiveBuilder()
                .match(String.class,
                       answer -> {
                           if (left.getCount() > 1)
                               server.tell(0, getSelf());
                           left.countDown();
                       })
                .build();
        }
    }

    public static void main(String[] arguments) throws Exception {
        ActorSystem system = ActorSystem.create(
            "chain", ConfigFactory.parseString("pekko.actor.provider = remote, pekko.remote.artery"
                                               + ".canonical { hostname = 127.0.0.1, port = 0 }"));
        ActorRef next =
            arguments.length == 0
                ? null
                : system.actorSelection("pekko://chain@127.0.0.1:" + arguments[0] + "/user/link")
                      .resolveOne(PATIENCE)
                      .toCompletableFuture()
                      .get();
        if (arguments.length < 2) {
            system.actorOf(Props.create(Link.class, () -> new Link(next)), "link");
            Object port = ((ExtendedActorSystem)system).provider().getDefaultAddress().port().get();
            Files.write(Paths.get(System.getProperty("port.file")), port.toString().getBytes());
            System.out.println("serving");
            System.in.read();
        } else {
            CountDownLatch left = new CountDownLatch(Integer.parseInt(arguments[1]));
            system.actorOf(Props.create(Client.class, () -> new Client(next, left)), "client");
            left.await();
            Patterns.ask(next, 0, PATIENCE).toCompletableFuture().get();
        }
        System.exit(0);
    }
}
