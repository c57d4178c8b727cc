import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.stream.Stream;

/** Links, and so verifies, every class of the modules and class paths named in its arguments. */
public final class LinkAll {
    private static int linked;

    public static void main(String[] arguments) throws IOException {
        for (String argument : arguments) {
            for (String source : argument.split(File.pathSeparator))
                linkAll(rootOf(source));
        }
        System.out.println("linked " + linked);
    }

    private static Path rootOf(String source) throws IOException {
        if (source.endsWith(".jar"))
            return FileSystems.newFileSystem(Paths.get(source), (ClassLoader)null).getPath("/");
        return FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules", source);
    }

    private static void linkAll(Path root) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            files.map(file -> root.relativize(file).toString())
                .filter(name -> name.endsWith(".class") && !name.contains("-"))
                .forEach(name -> link(name.substring(0, name.lastIndexOf('.')).replace('/', '.')));
        }
    }

    private static void link(String name) {
        try {
            // Asking for members links a class without running its initializer.
            Class.forName(name, false, ClassLoader.getSystemClassLoader())
                .getDeclaredConstructors();
            linked++;
        } catch (ClassNotFoundException | LinkageError failure) {
            System.out.println("failed " + name + ": " + failure);
        }
    }
}
