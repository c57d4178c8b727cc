package hosting;

import java.io.File;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Loads the classes on its class path whose files match a pattern, and says how many. */
public final class LoadsLibrary {
    public static void main(String[] arguments) throws Exception {
        int count = 0;
        for (String path : System.getProperty("java.class.path").split(File.pathSeparator)) {
            if (!path.endsWith(".jar"))
                continue;
            try (ZipFile jar = new ZipFile(path)) {
                for (ZipEntry entry : Collections.list(jar.entries())) {
                    if (!entry.getName().matches(arguments[0] + "\\.class"))
                        continue;
                    String name = entry.getName().replace(".class", "").replace('/', '.');
                    Class.forName(name, false, LoadsLibrary.class.getClassLoader());
                    count++;
                }
            }
        }
        System.out.println(count);
    }
}
