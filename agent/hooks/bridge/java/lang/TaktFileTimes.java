package java.lang;

import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.concurrent.TimeUnit;
import jdk.internal.vm.annotation.Hidden;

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

    /** Makes a call of the program's again, with real times, and returns whether it was one. */
    @Hidden
    public static boolean setTimes(BasicFileAttributeView view, FileTime modified,
                                   FileTime accessed, FileTime created) throws IOException {
        if (!isPrograms())
            return false;
        FileTime realModified = real(modified), realAccessed = real(accessed);
        long saved = Takt.hide();
        try {
            view.setTimes(realModified, realAccessed, created);
        } finally {
            Takt.unhide(saved);
        }
        noteSet(view, modified, false);
        noteSet(view, accessed, true);
        return true;
    }

    private static FileTime real(FileTime told) {
        if (told == null)
            return null;
        long saved = TaktCounter.pause();
        try {
            long nanos = told.to(TimeUnit.NANOSECONDS);
            long real = forDisk(nanos);
            return real == nanos ? told : FileTime.from(real, TimeUnit.NANOSECONDS);
        } finally {
            TaktCounter.resume(saved);
        }
    }

    private static void noteSet(BasicFileAttributeView view, FileTime told, boolean isAccess) {
        if (told == null)
            return;
        long realNanos, toldNanos;
        long saved = Takt.hide();
        try {
            BasicFileAttributes file = view.readAttributes();
            FileTime real = isAccess ? file.lastAccessTime() : file.lastModifiedTime();
            realNanos = real.to(TimeUnit.NANOSECONDS);
            toldNanos = told.to(TimeUnit.NANOSECONDS);
        } catch (IOException | SecurityException unreadable) {
            return;
        } finally {
            Takt.unhide(saved);
        }
        timeSet(isAccess, realNanos, toldNanos);
    }

    public static void endCopy(Path copy) {
        if (!hasCopiedTimes())
            return;
        long saved = Takt.hide();
        try {
            Files.getLastModifiedTime(copy, LinkOption.NOFOLLOW_LINKS);
        } catch (IOException | SecurityException unreadable) {
            return;
        } finally {
            Takt.unhide(saved);
        }
        timesCopied();
    }

    public static native void beginCopy();

    public static native long millisForDisk(long millis);

    public static native void millisSet(boolean isSet, String path, long millis);

    public static native long lastModified(long realMillis, String path);

    public static native void openedNumber(int descriptor);

    public static native void opened(FileDescriptor descriptor);

    public static native void wrote(FileDescriptor descriptor);

    private static native boolean isPrograms();

    private static native long forDisk(long told);

    /** This and the next are about the file whose time was read last. */
    private static native void timeSet(boolean isAccess, long real, long told);

    private static native void timesCopied();

    private static native boolean hasCopiedTimes();

    private static native long tell(long real, long device, long inode, long modified,
                                    long changed);
}
