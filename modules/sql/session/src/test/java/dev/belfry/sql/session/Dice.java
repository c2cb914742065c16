package dev.belfry.sql.session;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The seeded choices from which random statements are made. */
final class Dice {
  private final SplittableRandom random;

  Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean chance(int oneIn) {
    return below(oneIn) == 0;
  }

  <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  String oneOf(String... choices) {
    return choices[below(choices.length)];
  }

  /** A clause once in so many times, and otherwise nothing. */
  String maybe(int oneIn, Supplier<String> clause) {
    return chance(oneIn) ? clause.get() : "";
  }

  /** At least one item. */
  <T> List<T> times(int most, Supplier<T> item) {
    return IntStream.rangeClosed(0, below(most)).mapToObj(i -> item.get()).toList();
  }

  /** At least one of the choices, and none twice. */
  <T> List<T> some(int most, List<T> choices) {
    return times(most, () -> pick(choices)).stream().distinct().toList();
  }

  String list(int most, Supplier<String> item) {
    return String.join(", ", times(most, item));
  }

  /** What may follow a key of an index or a sort. */
  String direction() {
    return oneOf("", "", " DESC", " NULLS FIRST", " DESC NULLS LAST");
  }

  String comparison() {
    return oneOf("=", "=", "<", "<=", ">", ">=", "<>");
  }
}
