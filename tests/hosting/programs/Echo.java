package hosting;

import akka.actor.AbstractActor;
import akka.actor.ActorRef;
import akka.actor.ActorSystem;
import akka.actor.Props;
import akka.pattern.Patterns;
import com.typesafe.config.ConfigFactory;
import scala.concurrent.Await;
import scala.concurrent.duration.Duration;

/** An actor that answers one message, and leaves another unhandled. */
public final class Echo extends AbstractActor {
    @Override
    public Receive createReceive() {
        return receiveBuilder().match(String.class, text -> sender().tell(text, self())).build();
    }

    public static void main(String[] arguments) throws Exception {
        ActorSystem system =
            ActorSystem.create("echo", ConfigFactory.parseString("akka.loglevel = OFF"));
        ActorRef echo = system.actorOf(Props.create(Echo.class), "echo");
        echo.tell(1, ActorRef.noSender());
        System.out.println(Await.result(Patterns.ask(echo, "hello", 100_000), Duration.Inf()));
        Await.ready(system.terminate(), Duration.Inf());
    }
}
