package guests;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;

/** Runs a class in a loader that asks its parent for nothing but java.*, as OSGi does. */
public final class Isolated extends ClassLoader {
    public static final class Plugin implements Runnable {
        @Override
        public void run() {
            long sum = 0;
            for (int i = 0; i < 1000; i++)
                sum += i;
            System.out.println(sum + " " + getClass().getClassLoader().getClass().getName());
        }
    }

    private final String folder;

    private Isolated(String folder) {
        this.folder = folder;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.startsWith("java."))
            return super.loadClass(name, resolve);
        try {
            byte[] bytes = Files.readAllBytes(Paths.get(folder, name.replace('.', '/') + ".class"));
            // With no name, the JVM does not tell agents which class this is.
            return defineClass(null, bytes, 0, bytes.length);
        } catch (IOException missing) {
            throw new ClassNotFoundException(name, missing);
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Class<?> plugin = new Isolated(args[0]).loadClass("guests.Isolated$Plugin");
        ((Runnable)plugin.getConstructor().newInstance()).run();
    }
}
