package subjects;

/** Copies as many bytes as it is told to. */
public final class Copies {
    public static void main(String[] args) {
        byte[] bytes = new byte[Integer.parseInt(args[0])];
        System.arraycopy(bytes, 0, bytes.clone(), 0, bytes.length);
    }
}
