package subjects;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.spi.FileSystemProvider;
import java.text.NumberFormat;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Scanner;
import java.util.ServiceLoader;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import java.util.logging.Logger;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipFile;

/** Uses the parts of the JDK that keep caches, cleaners and tables of identities. */
public final class Platform {
    private static volatile Object garbage;

    static long files(File jar) throws IOException {
        File own = new File(Platform.class.getResource("Platform.class").getPath());
        try (InputStream file = new FileInputStream(own); ZipFile zip = new ZipFile(jar);
             InputStream entry = zip.getInputStream(zip.getEntry("META-INF/MANIFEST.MF"));
             GZIPOutputStream packed = new GZIPOutputStream(new ByteArrayOutputStream())) {
            packed.write(Files.readAllBytes(own.toPath()));
            return file.read() + entry.read() + ByteBuffer.allocateDirect(64).capacity();
        }
    }

    static long text(int i) {
        StringWriter trace = new StringWriter();
        new Exception(String.format(Locale.GERMANY, "%,.2f", i * 1e3))
            .printStackTrace(new PrintWriter(trace));
        Logger.getLogger("platform." + i % 7).fine("unseen");
        return trace.toString().length() +
            NumberFormat.getInstance(Locale.FRANCE).format(i).length() +
            Instant.ofEpochSecond(i * 86400L).atZone(ZoneId.of("Europe/Oslo")).getHour() +
            new Scanner(new ByteArrayInputStream("12 x".getBytes(UTF_8))).nextInt() +
            ("name" + i).intern().length();
    }

    static long reflection(int i) throws Exception {
        IntSupplier proxy = (IntSupplier)Proxy.newProxyInstance(Platform.class.getClassLoader(),
                                                                new Class<?>[] {IntSupplier.class},
                                                                (self, method, arguments) -> i);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(new HashSet<>(Arrays.asList(TimeUnit.DAYS, new int[i], "text", i)));
        }
        Object copy =
            new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        return proxy.getAsInt() + copy.getClass().getMethods().length +
            IntSupplier.class.getAnnotations().length +
            (ServiceLoader.load(FileSystemProvider.class).iterator().hasNext() ? 1 : 0);
    }

    static long identities() {
        Map<Object, Integer> map = new HashMap<>();
        for (Object key : Arrays.asList(int.class, long[].class, String[][].class, Platform[].class,
                                        Platform.class.getClassLoader(), Thread.currentThread(),
                                        Platform.class.getProtectionDomain(), new Object()))
            map.put(key, key.hashCode());
        return new IdentityHashMap<>(map).values().stream().mapToLong(hash -> hash).sum();
    }

    public static void main(String[] args) throws Exception {
        File jar = new File(
            scala.Option.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        long sum = 0;
        for (int i = 0; i < 100; i++) {
            sum += text(i) + reflection(i) + identities() + (i % 20 == 0 ? files(jar) : 0);
            garbage = new byte[1 << 19];
        }
        System.out.println(sum);
    }
}
