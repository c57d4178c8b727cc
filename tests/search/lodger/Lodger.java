package org.hamcrest;

import org.hamcrest.core.IsEqual;

/** Lives in a package of a library that warm JVMs share, and uses another of its packages. */
public final class Lodger {
    public static void main(String[] arguments) {
        MatcherAssert.assertThat(1, IsEqual.equalTo(1));
    }
}
