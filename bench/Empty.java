/** Does nothing, so that its run is all start-up. */
public final class Empty {
    public static void main(String[] args) {}
}
