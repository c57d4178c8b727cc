package lightweight;

import com.typesafe.config.ConfigFactory;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.stream.IntStream;
import org.apache.pekko.actor.AbstractActor;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Props;

/** An actor and a task print what their threads say of themselves, on the argument's executor. */
public final class Questions extends AbstractActor {
    private static String answers() {
        Thread thread = Thread.currentThread();
        try {
            Thread.sleep(1);
        } catch (InterruptedException unexpected) {
            throw new IllegalStateException(unexpected);
        }
        return thread + " " + thread.getClass().getSimpleName() + " daemon " + thread.isDaemon() +
            " child " + new Thread().isDaemon() + " group " + thread.getThreadGroup().getName() +
            " worker " + (thread instanceof ForkJoinWorkerThread) + " pooled " +
            ForkJoinTask.inForkJoinPool() + " any " +
            IntStream.range(0, 100).parallel().filter(n -> n % 7 == 6).findAny();
    }

    @Override
    public Receive createReceive() {
        return receiveBuilder().match(CompletableFuture.class, Questions::answer).build();
    }

    private static void answer(CompletableFuture<?> done) {
        System.out.println(answers());
        done.complete(null);
    }

    public static void main(String[] arguments) throws Exception {
        ActorSystem system = ActorSystem.create(
            "questions", ConfigFactory.parseString("pekko.loglevel = WARNING, asked.executor = " +
                                                   arguments[0]));
        CompletableFuture<?> done = new CompletableFuture<>();
        system.actorOf(Props.create(Questions.class).withDispatcher("asked"), "asked")
            .tell(done, null);
        done.get();
        System.out.println(
            CompletableFuture.supplyAsync(Questions::answers, system.dispatchers().lookup("asked"))
                .get());
        system.terminate();
    }
}
