package org.junit.jupiter.api.extension;

/** Only to compile against, so that the jar needs no JUnit to be built. */
public interface InvocationInterceptor extends Extension {
    interface Invocation<T> {
        T proceed() throws Throwable;

        void skip();
    }
}
