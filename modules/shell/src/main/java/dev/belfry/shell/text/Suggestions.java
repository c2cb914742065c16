package dev.belfry.shell.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import org.jline.utils.Levenshtein;

/** Finds the name that was probably meant. */
public final class Suggestions {
  private static final int MAX_TYPED_CHARS = 300;

  private Suggestions() {}

  /** A sentence, led by a space, that names the nearest of {@code names}; empty if none is near. */
  public static String nearest(String typed, Collection<String> names) {
    if (typed.isEmpty() || typed.length() > MAX_TYPED_CHARS) {
      return "";
    }
    String folded = typed.toLowerCase(Locale.ROOT);
    return names.stream()
        .filter(name -> distance(folded, name) <= Math.max(1, lastPart(folded).length() / 3))
        .min(Comparator.<String>comparingInt(name -> distance(folded, name))
            .thenComparing(Comparator.naturalOrder()))
        .map(name -> " Did you mean " + name + "?")
        .orElse("");
  }

  /** Leaving off a scope or a prefix costs nothing. */
  private static int distance(String typed, String name) {
    String folded = name.toLowerCase(Locale.ROOT);
    return Math.min(
        Levenshtein.distance(typed, folded), Levenshtein.distance(typed, lastPart(folded)));
  }

  private static String lastPart(String name) {
    return name.substring(Math.max(name.lastIndexOf(':'), name.lastIndexOf('.')) + 1);
  }
}
