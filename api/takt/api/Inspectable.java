package takt.api;

/**
 * An actor, or a typed actor's behaviour, that says for itself what the debugger shows as its
 * state. Without this, takt shows its fields.
 */
public interface Inspectable {
    /**
     * Returns a map from names to values, or an object whose fields are shown, such as a case class
     * or a record. It is called between the actor's turns, and is not counted. It must change
     * nothing, send nothing and wait for nothing, or a replay with a debugger will differ from one
     * without.
     */
    Object inspectedState();
}
