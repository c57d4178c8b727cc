package threads;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;

/**
 * Runs a program in class loaders of its own, as sbt and Flink do, once in each.
 *
 * <p>Usage: Isolating COPIES CLASS-PATH MAIN
 */
public final class Isolating {
    public static void main(String[] args) throws Exception {
        String[] entries = args[1].split(File.pathSeparator);
        URL[] classPath = new URL[entries.length];
        for (int i = 0; i < entries.length; i++) {
            classPath[i] = new File(entries[i]).toURI().toURL();
        }
        for (int copy = Integer.parseInt(args[0]); copy > 0; copy--) {
            ClassLoader loader =
                new URLClassLoader(classPath, ClassLoader.getSystemClassLoader().getParent());
            Thread.currentThread().setContextClassLoader(loader);
            loader.loadClass(args[2])
                .getMethod("main", String[].class)
                .invoke(null, (Object) new String[0]);
        }
    }
}
