package services;

import static org.apache.pekko.http.javadsl.server.Directives.complete;
import static org.apache.pekko.http.javadsl.server.Directives.onSuccess;
import static org.apache.pekko.http.javadsl.server.Directives.path;

import com.typesafe.config.ConfigFactory;
import java.io.Serializable;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.AskPattern;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.sharding.typed.javadsl.ClusterSharding;
import org.apache.pekko.cluster.sharding.typed.javadsl.Entity;
import org.apache.pekko.cluster.sharding.typed.javadsl.EntityTypeKey;
import org.apache.pekko.cluster.typed.Cluster;
import org.apache.pekko.cluster.typed.Join;
import org.apache.pekko.http.javadsl.Http;
import org.apache.pekko.http.javadsl.ServerBinding;
import org.apache.pekko.persistence.typed.PersistenceId;
import org.apache.pekko.persistence.typed.javadsl.CommandHandler;
import org.apache.pekko.persistence.typed.javadsl.EventHandler;
import org.apache.pekko.persistence.typed.javadsl.EventSourcedBehavior;

/**
 * An HTTP server on the loopback interface that counts the requests for each path: in one actor,
 * or with the argument "cluster" in persistent entities of a one-node cluster. It prints its port,
 * and ends with its input.
 */
public final class Shop {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final String CLUSTER =
        "pekko.actor { provider = cluster, allow-java-serialization = on }\n"
        + "pekko.remote.artery.canonical { hostname = 127.0.0.1, port = 0 }\n"
        + "pekko.cluster.jmx.enabled = off\n"
        + "pekko.persistence.journal.plugin = pekko.persistence.journal.inmem\n";

    static final class Add {
        final ActorRef<Integer> replyTo;

        Add(ActorRef<Integer> replyTo) {
            this.replyTo = replyTo;
        }
    }

    static final class Added implements Serializable {
        private static final long serialVersionUID = 1;
    }

    static final class Cart extends EventSourcedBehavior<Add, Added, Integer> {
        Cart(String id) {
            super(PersistenceId.of("cart", id));
        }

        @Override
        public Integer emptyState() {
            return 0;
        }

        @Override
        public CommandHandler<Add, Added, Integer> commandHandler() {
            return (count, add) -> Effect().persist(new Added()).thenReply(add.replyTo, now -> now);
        }

        @Override
        public EventHandler<Integer, Added> eventHandler() {
            return (count, added) -> count + 1;
        }
    }

    private Shop() {}

    private static Function<String, CompletionStage<Integer>> carts(ActorSystem<?> system) {
        EntityTypeKey<Add> key = EntityTypeKey.create(Add.class, "cart");
        Cluster cluster = Cluster.get(system);
        cluster.manager().tell(Join.create(cluster.selfMember().address()));
        ClusterSharding sharding = ClusterSharding.get(system);
        sharding.init(Entity.of(key, entity -> new Cart(entity.getEntityId())));
        return id -> sharding.entityRefFor(key, id).ask(Add::new, PATIENCE);
    }

    public static void main(String[] arguments) throws Exception {
        boolean isCluster = arguments.length > 0;
        int[] count = {0};
        ActorSystem<Add> system =
            ActorSystem.create(Behaviors.receiveMessage(add -> {
                add.replyTo.tell(++count[0]);
                return Behaviors.same();
            }),
                               "shop", ConfigFactory.parseString(isCluster ? CLUSTER : ""));
        Function<String, CompletionStage<Integer>> add =
            isCluster ? carts(system)
                      : id -> AskPattern.ask(system, Add::new, PATIENCE, system.scheduler());
        ServerBinding binding =
            Http.get(system)
                .newServerAt("127.0.0.1", 0)
                .bind(path(id -> onSuccess(add.apply(id), sum -> complete(sum + "\n"))))
                .toCompletableFuture()
                .join();
        System.out.println("port " + binding.localAddress().getPort() + " is open");
        while (System.in.read() >= 0)
            continue;
        system.terminate();
    }
}
