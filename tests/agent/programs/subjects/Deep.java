package subjects;

/** Works at the bottom of a stack 10,000 frames deep. */
public final class Deep {
    static long descend(int depth) {
        return depth == 0 ? Layers.own(500_000) : descend(depth - 1) + 1;
    }

    public static void main(String[] args) {
        System.out.println(descend(10_000));
    }
}
