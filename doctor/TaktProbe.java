import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.zip.ZipFile;

/**
 * What takt doctor runs on the user's JVM and class path, in place of their program. It is embedded
 * as one class file, so it has no inner classes.
 */
public final class TaktProbe {
    private static final ClassLoader LOADER = TaktProbe.class.getClassLoader();
    private static final String[] LIBRARIES = {"akka", "org.apache.pekko"};

    private TaktProbe() {}

    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
        case "describe":
            describe();
            break;
        case "count":
            count();
            break;
        default:
            runTasks();
            for (String library : LIBRARIES)
                if (copiesOf(library + ".actor.ActorCell") > 0)
                    runActors(library);
        }
    }

    private static void tell(String fact, Object value) {
        System.out.println(fact + "=" + value);
    }

    private static int copiesOf(String className) throws IOException {
        List<URL> copies =
            Collections.list(LOADER.getResources(className.replace('.', '/') + ".class"));
        return (int)copies.stream().map(URL::toString).distinct().count();
    }

    private static void describe() throws Exception {
        tell("jvm", System.getProperty("java.vm.name"));
        tell("version", System.getProperty("java.version"));
        tell("home", System.getProperty("java.home"));
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator))
            describeEntry(new File(entry));
        for (String library : LIBRARIES) {
            int copies = copiesOf(library + ".actor.ActorCell");
            if (copies > 0)
                tell("library", nameOf(library) + " " + versionOf(library));
            if (copies > 1)
                tell("repeated", nameOf(library));
            if (copiesOf(library + ".remote.RemoteActorRefProvider") > 0)
                tell("sockets", nameOf(library) + " Remote");
            if (copiesOf(library + ".http.scaladsl.Http") > 0)
                tell("sockets", nameOf(library) + " HTTP");
        }
    }

    private static void describeEntry(File entry) {
        if (!entry.exists() && !entry.getPath().isEmpty())
            tell("missing", entry);
        if (!entry.isFile())
            return;
        try (ZipFile jar = new ZipFile(entry)) {
            if (jar.stream().anyMatch(file -> file.getName().endsWith(".jar")))
                tell("nested", entry);
        } catch (IOException unreadable) {
            tell("missing", entry);
        }
    }

    private static String nameOf(String library) {
        return library.equals("akka") ? "Akka" : "Pekko";
    }

    private static Object versionOf(String library) {
        try {
            return Class.forName(library + ".Version").getMethod("current").invoke(null);
        } catch (ReflectiveOperationException | LinkageError unknown) {
            return "of an unknown version";
        }
    }

    /** Work whose cost depends on identity hashes, on intrinsics and on what the JIT drops. */
    private static void count() {
        Map<Object, String> texts = new HashMap<>();
        for (int i = 0; i < 3000; i++)
            texts.put(new Object(), new StringBuilder().append(i).append('x').toString());
        List<String> sorted = new ArrayList<>(texts.values());
        Collections.sort(sorted);
        tell("counted", sorted.hashCode());
    }

    private static void runTasks() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        CompletableFuture<Integer> left = CompletableFuture.supplyAsync(() -> 1, pool);
        CompletableFuture<Integer> right = CompletableFuture.supplyAsync(() -> 2, pool);
        tell("tasks", left.thenCombineAsync(right, Integer::sum, pool).get());
        pool.shutdown();
    }

    /** Reads none of the application's settings, which might open ports or files. */
    private static void runActors(String library) throws Exception {
        String prefix = library.substring(library.lastIndexOf('.') + 1);
        Properties own = new Properties();
        own.setProperty(prefix + ".loglevel", "OFF");
        own.setProperty(prefix + ".stdout-loglevel", "OFF");
        Class<?> factory = Class.forName("com.typesafe.config.ConfigFactory");
        Object quiet = factory.getMethod("parseProperties", Properties.class).invoke(null, own);
        Object plain = factory.getMethod("parseString", String.class)
                           .invoke(null, prefix + ".library-extensions = []");
        Class<?> config = Class.forName("com.typesafe.config.Config");
        Object settings =
            config.getMethod("withFallback", Class.forName("com.typesafe.config.ConfigMergeable"))
                .invoke(quiet, plain);

        Class<?> systems = Class.forName(library + ".actor.ActorSystem");
        Object system =
            systems.getMethod("create", String.class, config).invoke(null, "doctor", settings);
        Class<?> props = Class.forName(library + ".actor.Props");
        Object actor = systems.getMethod("actorOf", props)
                           .invoke(system, props.getMethod("empty").invoke(null));
        Class<?> references = Class.forName(library + ".actor.ActorRef");
        references.getMethod("tell", Object.class, references).invoke(actor, "hello", null);
        systems.getMethod("terminate").invoke(system);
        ((CompletionStage<?>)systems.getMethod("getWhenTerminated").invoke(system))
            .toCompletableFuture()
            .get();
    }
}
