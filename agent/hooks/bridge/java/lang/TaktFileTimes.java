package java.lang;

import java.io.FileDescriptor;
import java.nio.file.attribute.FileTime;
import java.util.concurrent.TimeUnit;

/** The times of files, on the run's clock. The C side is agent/hooks/jdk/file_times.c. */
public final class TaktFileTimes {
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    private TaktFileTimes() {}

    public static FileTime told(FileTime real, long device, long inode, long modifiedSeconds,
                                long modifiedNanos, long changedSeconds, long changedNanos) {
        long saved = TaktCounter.pause();
        try {
            long nanos = real.to(TimeUnit.NANOSECONDS);
            long told =
                tell(nanos, device, inode, modifiedSeconds * NANOS_PER_SECOND + modifiedNanos,
                     changedSeconds * NANOS_PER_SECOND + changedNanos);
            return told == nanos ? real : FileTime.from(told, TimeUnit.NANOSECONDS);
        } finally {
            TaktCounter.resume(saved);
        }
    }

    public static native long lastModified(long realMillis, String path);

    public static native void openedNumber(int descriptor);

    public static native void opened(FileDescriptor descriptor);

    public static native void wrote(FileDescriptor descriptor);

    private static native long tell(long real, long device, long inode, long modified,
                                    long changed);
}
