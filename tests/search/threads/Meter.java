package org.vendor;

/** Stands for a library with a race of its own. */
public final class Meter {
    private volatile int count;

    public int mark() {
        return ++count;
    }
}
