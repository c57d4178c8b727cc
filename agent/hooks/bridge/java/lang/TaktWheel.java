package java.lang;

/** What the agent adds to an actor system's scheduler. */
public interface TaktWheel {
    /** Ticks a second. */
    double taktFrequency();

    /** Puts a timer on the real wheel. */
    void taktTakeBack(Object timer);
}
