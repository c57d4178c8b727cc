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
        // takt names a clock as a reason for counts to differ, so only a timed run reads one.
        boolean timed = args.length > 2;
        long checksum = 0;
        for (int round = 0; round < rounds; round++) {
            long start = timed ? System.nanoTime() : 0;
            checksum = checksum * 31 + workload.getAsLong();
            times.putLong(timed ? System.nanoTime() - start : 0);
        }
        System.out.println(args[0] + " " + checksum);
        if (timed) {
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
