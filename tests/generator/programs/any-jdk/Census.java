package generated;

import java.io.IOException;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs programs of every kind, and says of each thread-safe class of the JDK if one used it. */
public final class Census {
    /** Some classes turn up only when a race goes a certain way. */
    private static final int MOST_ROUNDS = 20;
    /** Null in other runs, whose parties it would order. */
    private static Set<Class<?>> used;

    private Census() {}

    /** A class stands for its static methods. */
    static <T> T count(T object) {
        if (used != null && object != null)
            add(object instanceof Class ? (Class<?>)object : object.getClass());
        return object;
    }

    private static void add(Class<?> type) {
        if (type == null || !used.add(type))
            return;
        add(type.getSuperclass());
        add(type.getDeclaringClass());
        Arrays.stream(type.getInterfaces()).forEach(Census::add);
    }

    private static Path baseModule() throws IOException {
        if (Choices.JDK > 8)
            return FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules/java.base");
        Path jar = Paths.get(System.getProperty("java.home"), "lib", "rt.jar");
        return FileSystems.newFileSystem(jar, (ClassLoader)null).getPath("/");
    }

    private static boolean isPublic(Class<?> type) {
        return type == null ||
            Modifier.isPublic(type.getModifiers()) && isPublic(type.getEnclosingClass());
    }

    /** An exception's only monitor guards its stack trace. */
    private static boolean locksForItself(Class<?> type) {
        return !Throwable.class.isAssignableFrom(type) &&
            Arrays.stream(type.getDeclaredMethods()).anyMatch(method -> {
                int modifiers = method.getModifiers();
                return Modifier.isPublic(modifiers) && Modifier.isSynchronized(modifiers) &&
                    !Modifier.isStatic(modifiers);
            });
    }

    private static List<Class<?>> threadSafeClasses() throws Exception {
        Path base = baseModule();
        List<Class<?>> types = new ArrayList<>();
        try (Stream<Path> files = Files.walk(base.resolve("java"))) {
            for (Path file : files.sorted().collect(Collectors.toList())) {
                String name = base.relativize(file).toString().replace('/', '.');
                if (!name.matches("java.(io|lang|util|util.concurrent.*).[A-Z][^.]*.class"))
                    continue;
                Class<?> type = Class.forName(name.replace(".class", ""), false, null);
                if (isPublic(type) && (name.contains(".concurrent.") || locksForItself(type)))
                    types.add(type);
            }
        }
        return types;
    }

    public static void main(String[] arguments) throws Exception {
        used = ConcurrentHashMap.newKeySet();
        List<Choice<Host>> hosts = Host.all().matching("FixedPool");
        List<Class<?>> wanted = threadSafeClasses();
        for (int seed = 0; seed < MOST_ROUNDS && !used.containsAll(wanted); seed++) {
            for (Choice<Shared> kind : Generator.kinds())
                new Program(seed).run(Collections.singletonList(kind), hosts);
        }
        for (Class<?> type : wanted)
            System.out.println((used.contains(type) ? "used " : "unused ") + type.getName());
        System.exit(0);
    }
}
