package dev.belfry.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Commands that only work on data, for which the start script leaves Felix out. */
class WithoutFelixTest {
  @TempDir
  Path folder;

  @Test
  void engineKnowsTheSettingsOfBundlesAndTheFirstFailureEndsTheRun() throws Exception {
    String options = QuickStart.OPTIONS + " -Xlog:class+load:file=classes.txt";
    String commands = """
        table:create t id:int4; table:insert t id=41
        belfry:sql 'SELECT sum(id) + 1 FROM t; SHOW belfry.console_port'
        belfry:sql 'ALTER SYSTEM SET belfry.port = 18001'; table:drop nope; table:drop t""";
    try (Launch launch = new Launch(options, folder, "--format=csv", "-c", commands)) {
      Launch.Ended ended = launch.finish();
      assertThat(ended.out()).containsSubsequence("42", "8433");
      assertThat(ended.err()).contains("ALTER SYSTEM", "nope").doesNotContain("Dropped");
      assertThat(ended.status()).isOne();
    }
    assertThat(Files.readString(folder.resolve("classes.txt")))
        .doesNotContain("org.apache.felix.framework.");
    assertThat(folder.resolve("belfry-data/deploy")).isEmptyDirectory();
    assertThat(folder.resolve("belfry-data/belfry.owner")).doesNotExist();
    assertThat(needsFelix("-c", "table:list")).as("it has a setting now").isTrue();
  }

  @ParameterizedTest
  @CsvSource(delimiter = '~', quoteCharacter = '^', textBlock = """
      false ~ belfry:sql "select 'a; lb' || 1"
      false ~ table:import t ../a.csv; index:scan t a:ge=1,2 --count;
      false ~ belfry:sql 'select "a" $1'
      true  ~ belfry:sql "$(lb)"
      true  ~ belfry:sql "a\\"; lb; echo "\\"
      true  ~ table:list; lb
      true  ~ table:list = lb
      true  ~ table:list | grep a
      true  ~ table:drop (lb)
      true  ~ plugin:list
      """)
  void onlyPlainCommandsOnDataDoWithout(boolean needed, String commands) throws Exception {
    assertThat(needsFelix("--format", "csv", "-c", "table:list", "-c", commands))
        .isEqualTo(needed);
  }

  @ParameterizedTest
  @ValueSource(strings = {"deploy/a.jar", "belfry.properties", "belfry.owner", "cluster/log"})
  void directoryMayNeedIt(String file) throws Exception {
    Files.createDirectories(folder.resolve("my data/deploy"));
    assertThat(needsFelix("sql", "--data", "my data", "-c", "SELECT $$a$$")).isFalse();
    Path made = folder.resolve("my data").resolve(file);
    Files.createDirectories(made.getParent());
    Files.createFile(made);
    assertThat(needsFelix("sql", "--data=my data", "-c", "SELECT 1")).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"sql", "-c", "attach -c table:list", "--set a=b -c table:list"})
  void otherCommandLinesNeedIt(String line) throws Exception {
    assertThat(needsFelix(line.split(" "))).isTrue();
  }

  private boolean needsFelix(String... arguments) throws Exception {
    Path script = Launch.CHECKOUT.resolve("platform-launcher/src/main/distribution/start.sh");
    List<String> command = new ArrayList<>(List.of(
        "sh",
        "-euc",
        ". \"$0\"; needs_felix \"$@\" && echo true || echo false",
        script.toString()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    String answer = builder.start().inputReader().readLine();
    assertThat(answer).isIn("true", "false");
    return answer.equals("true");
  }
}
