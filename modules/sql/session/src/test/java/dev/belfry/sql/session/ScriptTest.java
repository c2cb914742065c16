package dev.belfry.sql.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Plays the files in {@code scripts}. Each line is a statement, a comment, or after {@code >} a
 * line of the answer that PostgreSQL gave. With a {@link Postgres} at hand, its answers are
 * recorded first.
 */
class ScriptTest extends SqlTestBase {
  private static final Path SCRIPTS = Path.of("src/test/resources/scripts");

  static List<Path> scripts() throws IOException {
    try (Stream<Path> files = Files.list(SCRIPTS)) {
      return files.sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("scripts")
  void answersAreThoseRecorded(Path script) throws IOException, SQLException {
    if (Integer.getInteger(Postgres.PORT) != null) {
      try (Postgres postgres = new Postgres()) {
        Files.writeString(script, String.join("", play(script, postgres::answer)));
      }
    }
    List<String> recorded = List.of(Files.readString(script).split("(?m)^(?=[^>])", -1));
    List<String> differences = new ArrayList<>();
    List<String> played = play(script, this::answer);
    for (int i = 0; i < recorded.size(); i++) {
      if (!recorded.get(i).equals(played.get(i))) {
        differences.add(recorded.get(i) + "but Belfry:\n" + played.get(i));
      }
    }
    assertThat(String.join("\n", differences)).as(script.toString()).isEmpty();
  }

  /** Each line that is no answer, followed by the answer that it gets now. */
  private static List<String> play(Path script, Function<String, List<String>> answers)
      throws IOException {
    List<String> steps = new ArrayList<>();
    for (String line : Files.readAllLines(script)) {
      if (!line.startsWith(">")) {
        StringBuilder step = new StringBuilder(line).append('\n');
        if (!line.isEmpty() && !line.startsWith("--")) {
          answers.apply(line).stream()
              .filter(answer -> !answer.isEmpty())
              .forEach(answer -> step.append("> ").append(answer).append('\n'));
        }
        steps.add(step.toString());
      }
    }
    return steps;
  }
}
