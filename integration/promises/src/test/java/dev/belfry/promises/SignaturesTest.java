package dev.belfry.promises;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares every package that a module exports to all with the baseline. */
class SignaturesTest {
  private static final Path BASELINE = Path.of("src/test/resources/signatures.txt");
  private static final String CLASS_PATH = System.getProperty("java.class.path");
  private static final Pattern EXPORT = Pattern.compile("exports ([\\w.]+);");

  @TempDir
  Path scratch;

  @Test
  void exportedPackagesOnlyGrow() throws IOException {
    Set<String> now = Signatures.of(CLASS_PATH, exportedPackages());
    assertThat(Signatures.breaks(baseline(), now))
        .as("changes that break code written for an earlier release")
        .isEmpty();
    if ("signatures".equals(System.getProperty("belfry.record"))) {
      Files.writeString(BASELINE, String.join("\n", now) + "\n");
    }
    Set<String> recorded = baseline();
    assertThat(Stream.concat(
            now.stream().filter(line -> !recorded.contains(line)),
            recorded.stream().filter(line -> !now.contains(line))))
        .as("compatible changes. To promise them, run: integration/promises/record signatures")
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', textBlock = """
          interface A { void m(); }               | interface A {}                            | true
          interface A { void m(int i); }          | interface A { void m(long i); }           | true
          interface A { Set<Long> m(); }          | interface A { Set<Short> m(); }           | true
          interface A { int N = 1; }              | interface A { int N = 2; }                | true
          interface A {}                          | interface A { void m(); }                 | true
          interface A { default void m() {} }     | interface A { void m(); }                 | true
          interface A {}                          | interface A extends Runnable {}           | true
          class A {}                              | final class A {}                          | true
          class A { public void m() {} }          | class A { protected void m() {} }         | true
          interface A { interface B {} }          | interface A {}                            | true
          interface A {}                          | interface A { default void m() {} }       | false
          interface A { void m(); }               | interface A { default void m() {} }       | false
          interface A {}                          | interface A { interface B { void m(); } } | false
          @ProviderType interface A {}            | @ProviderType interface A { void m(); }   | false
          class A { void m() {} }                 | class A {}                                | false
          """)
  void tellsABreakFromAnAddition(String before, String after, boolean breaks) throws IOException {
    assertThat(!Signatures.breaks(compile(before), compile(after)).isEmpty()).isEqualTo(breaks);
  }

  private Set<String> compile(String type) throws IOException {
    Path folder = Files.createTempDirectory(scratch, "version");
    Path source = Files.writeString(
        folder.resolve("A.java"),
        "package p; import java.util.Set; @interface ProviderType {} public " + type);
    String[] arguments = {
      "-proc:none", "-cp", folder.toString(), "-d", folder.toString(), source.toString()
    };
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments))
        .isZero();
    return Signatures.of(folder.toString(), List.of("p"));
  }

  private static Set<String> baseline() throws IOException {
    return new TreeSet<>(Files.readAllLines(BASELINE));
  }

  /** From the sources, so that a module which is missing from this one's class path is noticed. */
  private static List<String> exportedPackages() throws IOException {
    List<String> packages = new ArrayList<>();
    for (String group :
        List.of("modules", "modules/sql", "plugins-notify", "plugins-nbtree", "plugins-sql")) {
      for (File module : Path.of("../..", group).toFile().listFiles()) {
        Path descriptor = module.toPath().resolve("src/main/java/module-info.java");
        if (Files.exists(descriptor)) {
          EXPORT
              .matcher(Files.readString(descriptor))
              .results()
              .forEach(found -> packages.add(found.group(1)));
        }
      }
    }
    return packages;
  }
}
