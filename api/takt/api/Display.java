package takt.api;

/**
 * Tells the viewer how to draw actors. Hints are kept in the trace with the turn that gave them,
 * and do nothing in a JVM that is not being recorded. {@code actors} is a path or a glob, such as
 * {@code /user/table/chopstick*}.
 */
public final class Display {
    private Display() {}

    public static void shape(String actors, String shape) {
        showActors(actors, "shape", quote(shape));
    }

    /** A colour is a name, {@code #rgb} or {@code #rrggbb}. */
    public static void colour(String actors, String colour) {
        showActors(actors, "colour", quote(colour));
    }

    /** @throws IllegalArgumentException unless the coordinates are finite */
    public static void position(String actors, double x, double y, double z) {
        if (!Double.isFinite(x) || !Double.isFinite(y) || !Double.isFinite(z))
            throw new IllegalArgumentException("a position must be finite");
        showActors(actors, "at", "[" + x + "," + y + "," + z + "]");
    }

    public static void suppress(String actors) {
        showActors(actors, "suppress", "true");
    }

    /** Every actor has this colour while its behaviour has this name. */
    public static void behaviour(String name, String colour) {
        show("{\"behaviours\":{" + quote(name) + ":" + quote(colour) + "}}");
    }

    /**
     * Lays actors out as a {@code ring}, {@code grid} or {@code line}. Those whose names are in
     * {@code order} come first.
     */
    public static void topography(String actors, String kind, String... order) {
        StringBuilder names = new StringBuilder();
        for (String name : order)
            names.append(names.length() == 0 ? "" : ",").append(quote(name));
        show("{\"topographies\":[{\"match\":" + quote(actors) + ",\"kind\":" + quote(kind) +
             ",\"order\":[" + names + "]}]}");
    }

    /** Takes JSON of the form that a config file has under {@code "display"}. */
    public static void set(String json) {
        show(java.util.Objects.requireNonNull(json));
    }

    private static void showActors(String actors, String key, String value) {
        show("{\"actors\":[{\"match\":" + quote(actors) + ",\"" + key + "\":" + value + "}]}");
    }

    private static String quote(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (char c : text.toCharArray()) {
            if (c < ' ' || c == '"' || c == '\\')
                json.append("\\u").append(Integer.toHexString(0x10000 | c).substring(1));
            else
                json.append(c);
        }
        return json.append('"').toString();
    }

    /** The agent fills this in. */
    private static void show(String json) {}
}
