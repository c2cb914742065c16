package dev.belfry.sql.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.syntax.Parser;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Mangled statements end in a result or a {@link BelfryException}, never in anything else. */
public class ParserFuzzTest extends SqlTestBase {
  private static final int ROUNDS = Boolean.getBoolean("belfry.test.full") ? 10_000 : 3000;

  /** Jazzer's entry point. */
  public static void fuzzerTestOneInput(byte[] input) {
    String text = new String(input, UTF_8);
    try {
      Parser.parse(text, bytes -> {});
    } catch (BelfryException refusal) {
      if (refusal.position().orElse(0) > text.length() + 1) {
        throw new AssertionError("the position is beyond the text", refusal);
      }
    }
  }

  @Test
  void mangledStatementsAreRunOrRefused() {
    SplittableRandom random = new SplittableRandom(7);
    RandomSql generator = new RandomSql(7);
    generator.setUp().forEach(this::run);
    int refused = 0;
    for (int round = 0; round < ROUNDS; round++) {
      List<String> words = wordsOf(generator);
      List<String> donor = wordsOf(generator);
      int at = random.nextInt(words.size());
      switch (random.nextInt(3)) {
        case 0 -> words.remove(at);
        case 1 -> words.set(at, donor.get(random.nextInt(donor.size())));
        default -> words.add(at, donor.get(random.nextInt(donor.size())));
      }
      String text = String.join(" ", words);
      try {
        run("BEGIN; " + text);
      } catch (BelfryException e) {
        refused++;
      } catch (RuntimeException e) {
        throw new AssertionError(text, e);
      }
      run("ROLLBACK");
    }
    assertThat(refused).isBetween(ROUNDS / 2, ROUNDS * 99 / 100);
  }

  private static List<String> wordsOf(RandomSql generator) {
    return new ArrayList<>(
        Arrays.asList(generator.statement().text().split(" |(?=[(),])|(?<=\\()|(?=::)", -1)));
  }
}
