package subjects;

import java.io.File;
import java.io.FileOutputStream;
import java.io.RandomAccessFile;
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.management.ManagementFactory;
import java.lang.management.RuntimeMXBean;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.function.LongSupplier;
import javax.management.ObjectName;

/** Reads the inputs that its first argument names, in other ways than by a direct call. */
public final class Roads {
    /** Enough for C2 to compile each road. */
    private static final int ROUNDS = 20_000;
    private static final MethodHandle MILLIS = handle("currentTimeMillis");
    private static final MethodHandle NANOS = handle("nanoTime");

    interface Road {
        long read() throws Throwable;
    }

    private static native long throughC(String clock);

    private static MethodHandle handle(String clock) {
        try {
            return MethodHandles.publicLookup().findStatic(System.class, clock,
                                                           MethodType.methodType(long.class));
        } catch (ReflectiveOperationException missing) {
            throw new AssertionError(missing);
        }
    }

    private static void compare(LongSupplier clock, Road... roads) throws Throwable {
        for (Road road : roads) {
            long told = 0;
            for (int i = 0; i < ROUNDS; i++) {
                long before = clock.getAsLong();
                told = road.read();
                if (told < before || told > clock.getAsLong())
                    throw new AssertionError(told + " is not the time at " + before);
            }
            System.out.println(told);
        }
    }

    private static void clocks() throws Throwable {
        Road handle = () -> (long)MILLIS.invokeExact();
        Road reflection = () -> (Long)System.class.getMethod("currentTimeMillis").invoke(null);
        Road serializable = (Road & Serializable) System::currentTimeMillis;
        Road jni = () -> throughC("currentTimeMillis");
        compare(System::currentTimeMillis, handle, reflection, serializable, jni);
        handle = () -> (long)NANOS.invokeExact();
        serializable = (Road & Serializable) System::nanoTime;
        compare(System::nanoTime, handle, serializable);
    }

    private static Object attribute(String type, String name) throws Exception {
        return ManagementFactory.getPlatformMBeanServer().getAttribute(
            new ObjectName("java.lang:type=" + type), name);
    }

    private static void times() throws Exception {
        Thread.sleep(50);
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        LongSupplier uptime = runtime::getUptime;
        long now = (Long)attribute("Runtime", "StartTime") + uptime.getAsLong();
        System.out.println("on the clock: " + (Math.abs(System.currentTimeMillis() - now) < 5));
        System.out.println("processors: " + attribute("OperatingSystem", "AvailableProcessors"));
        System.out.println(now + " " + attribute("OperatingSystem", "ProcessCpuTime") + " " +
                           attribute("Threading", "CurrentThreadUserTime") + " " +
                           attribute("Threading", "ThreadCount"));
        if (!System.getProperty("java.version").startsWith("1.")) {
            Class<?> handle = Class.forName("java.lang.ProcessHandle");
            Object info = handle.getMethod("info").invoke(handle.getMethod("current").invoke(null));
            System.out.println(info.toString().replaceAll(".*startTime", ""));
        }
    }

    private static Object measure(String road) throws Exception {
        switch (road) {
        case "reference":
            return ((LongSupplier)Runtime.getRuntime()::freeMemory).getAsLong();
        case "reflection":
            return Runtime.class.getMethod("totalMemory").invoke(Runtime.getRuntime());
        case "usage":
            return attribute("Memory", "NonHeapMemoryUsage");
        case "process":
            return attribute("Runtime", "Name");
        default:
            return attribute("ClassLoading", "TotalLoadedClassCount");
        }
    }

    private static void printAge(Path path) throws Exception {
        long now = System.currentTimeMillis();
        System.out.println((now - path.toFile().lastModified()) / 1000 + " " +
                           (now - Files.getLastModifiedTime(path).toMillis()) / 1000);
    }

    /** Writes a file each second, in a different way. */
    private static void files(Path folder) throws Exception {
        Path[] paths = {folder.resolve("a"), folder.resolve("b"), folder.resolve("c")};
        Files.write(paths[0], new byte[1]);
        try (FileOutputStream stream = new FileOutputStream(paths[1].toFile());
             RandomAccessFile file = new RandomAccessFile(paths[2].toFile(), "rw")) {
            Thread.sleep(1100);
            stream.write(1);
            Thread.sleep(1100);
            file.writeInt(1);
        }
        Thread.sleep(1100);
        for (Path path : paths)
            printAge(path);
        Files.setLastModifiedTime(paths[0],
                                  FileTime.fromMillis(System.currentTimeMillis() - 9_100));
        printAge(paths[0]);
        System.out.println(Files.getAttribute(paths[1], "lastModifiedTime") + " " +
                           new File(folder.toFile(), "none").lastModified());
    }

    private static void setByEachRoad(Path folder, String name, FileTime time) throws Exception {
        Path[] paths = new Path[5];
        for (int i = 0; i < paths.length; i++)
            paths[i] = Files.write(folder.resolve(name + i), new byte[1]);
        paths[0].toFile().setLastModified(time.toMillis());
        Files.setLastModifiedTime(paths[1], time);
        Files.setAttribute(paths[2], "unix:lastModifiedTime", time);
        Files.getFileAttributeView(paths[3], PosixFileAttributeView.class)
            .setTimes(time, time, null);
        try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder)) {
            ((SecureDirectoryStream<Path>)stream)
                .getFileAttributeView(paths[4].getFileName(), BasicFileAttributeView.class)
                .setTimes(time, null, null);
        }
        Thread.sleep(1000);
        for (Path path : paths)
            System.out.print(Files.getLastModifiedTime(path).toMillis() - time.toMillis() + " ");
        FileTime accessed = (FileTime)Files.getAttribute(paths[3], "lastAccessTime");
        System.out.println(accessed.toMillis() - time.toMillis());
    }

    private static void copy(Path from, String name) throws Exception {
        Thread.sleep(2000);
        Path to = Files.copy(from, from.resolveSibling(name), StandardCopyOption.COPY_ATTRIBUTES,
                             StandardCopyOption.REPLACE_EXISTING);
        System.out.println(to.toFile().lastModified() - from.toFile().lastModified());
    }

    private static void stamps(Path folder) throws Exception {
        Thread.sleep(86_400_000);
        setByEachRoad(folder, "recent", FileTime.fromMillis(System.currentTimeMillis() - 500_000));
        setByEachRoad(folder, "date", FileTime.fromMillis(1_600_000_000_000L));
        copy(Files.write(folder.resolve("written"), new byte[1]), "copy");
    }

    private static void inherit(Path old) throws Exception {
        setByEachRoad(old.getParent(), "heir", Files.getLastModifiedTime(old));
        copy(old, "heir5");
    }

    public static void main(String[] args) throws Throwable {
        switch (args[0]) {
        case "clocks":
            System.load(args[1]);
            clocks();
            break;
        case "times":
            times();
            break;
        case "measure":
            for (int i = 1; i < args.length; i++)
                System.out.println(measure(args[i]));
            break;
        case "files":
            files(Paths.get(args[1]));
            break;
        case "stamps":
            stamps(Paths.get(args[1]));
            break;
        case "inherit":
            inherit(Paths.get(args[1]));
            break;
        default:
            printAge(Paths.get(args[1]));
        }
    }
}
