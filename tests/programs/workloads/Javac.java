package workloads;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.Arrays;
import java.util.Collections;
import java.util.function.LongSupplier;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Compiles a generated class in memory, with the JDK's own compiler. */
public final class Javac implements LongSupplier {
    private static final class Source extends SimpleJavaFileObject {
        Source() {
            super(URI.create("memory:///Generated.java"), Kind.SOURCE);
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            StringBuilder text = new StringBuilder("import java.util.*; class Generated {");
            for (int i = 0; i < 25; i++) {
                text.append("int method" + i + "(Map<String, List<Integer>> map) { int sum = 0;"
                            + "for (String key : map.keySet()) {"
                            + "  map.computeIfAbsent(key + sum, k -> new ArrayList<>()).add(sum);"
                            + "  switch (key) { case \"a\": sum++; break; default: sum *= 3; } }"
                            + "try { return 7 / sum; } finally { map.clear(); } }");
            }
            return text.append("}");
        }
    }

    private final class Output extends SimpleJavaFileObject {
        Output() {
            super(URI.create("memory:///Generated.class"), Kind.CLASS);
        }

        @Override
        public OutputStream openOutputStream() {
            return classes;
        }
    }

    private final class Files extends ForwardingJavaFileManager<JavaFileManager> {
        Files() {
            super(compiler.getStandardFileManager(null, null, null));
        }

        @Override
        public JavaFileObject getJavaFileForOutput(Location location, String name,
                                                   JavaFileObject.Kind kind, FileObject sibling) {
            return new Output();
        }
    }

    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    private final ByteArrayOutputStream classes = new ByteArrayOutputStream();
    private final Files files = new Files();

    @Override
    public long getAsLong() {
        classes.reset();
        JavaCompiler.CompilationTask task =
            compiler.getTask(null, files, null, Arrays.asList("-proc:none", "-classpath", "none"),
                             null, Collections.singleton(new Source()));
        if (!task.call()) {
            throw new IllegalStateException("the generated class did not compile");
        }
        return classes.size();
    }
}
