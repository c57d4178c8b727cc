package org.junit.jupiter.api.extension;

import java.lang.reflect.Method;

/** Only to compile against, so that the jar needs no JUnit to be built. */
public interface ExtensionContext {
    String getUniqueId();

    Class<?> getRequiredTestClass();

    Method getRequiredTestMethod();
}
