package java.lang;

/** What the agent adds to a timer of an actor system's scheduler. */
public interface TaktTimer {
    void taktBind(long id);

    void taktFire();
}
