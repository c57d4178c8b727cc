package workloads;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.function.LongSupplier;

/**
 * Runs rounds of a workload, and prints a checksum of their results.
 *
 * <p>Usage: Main NAME ROUNDS [TIMES]. A workload is a class of this package whose every round does
 * the same work. The file TIMES gets each round's nanoseconds as a big-endian long: as text, they
 * would cost a different number of bytecodes in each run.
 */
public final class Main {
    public static void main(String[] args) throws Exception {
        LongSupplier workload =
            (LongSupplier)Class.forName("workloads." + args[0]).getConstructor().newInstance();
        int rounds = Integer.parseInt(args[1]);
        ByteBuffer times = ByteBuffer.allocate(rounds * Long.BYTES);
        long checksum = 0;
        for (int round = 0; round < rounds; round++) {
            long start = System.nanoTime();
            checksum = checksum * 31 + workload.getAsLong();
            times.putLong(System.nanoTime() - start);
        }
        System.out.println(args[0] + " " + checksum);
        if (args.length > 2) {
            save(times, args[2]);
        }
        if (workload instanceof AutoCloseable) {
            ((AutoCloseable)workload).close();
        }
    }

    private static void save(ByteBuffer times, String path) throws IOException {
        try (OutputStream file = new FileOutputStream(path)) {
            file.write(times.array());
        }
    }
}
