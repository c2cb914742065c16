package dev.belfry.sql.patterns;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.AbstractIterator;
import dev.belfry.sql.patterns.Automaton.Edge;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.error.SqlError;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A compiled regular expression. Thread-safe. */
final class Regex {
  /** A state takes about 200 bytes with what leads to it, so this is a few megabytes. */
  private static final int CACHED_STATES = 40_000;

  private static final int BYTES_PER_STATE = 200;

  private record Source(String pattern, String flags) {}

  private static final Cache<Source, Regex> COMPILED = CacheBuilder.newBuilder()
      .concurrencyLevel(1)
      .maximumWeight(CACHED_STATES)
      .<Source, Regex>weigher((source, regex) ->
          regex.automaton.states() + (source.pattern().length() + source.flags().length()) / 64)
      .build();

  final int groups;

  private final Automaton automaton;
  private final boolean anyCase;
  private final boolean refersBack;
  private final CharSet firstCharacters;

  private Regex(Source source) {
    Options options = Options.DEFAULT;
    for (char flag : source.flags().toCharArray()) {
      options = options
          .with(flag)
          .orElseThrow(() -> SqlError.BAD_PARAMETER.because(
              "this function takes no flag " + quote(String.valueOf(flag))));
    }
    RegexParser parser = new RegexParser(source.pattern(), options);
    Node tree = parser.parse();
    groups = parser.groups();
    anyCase = parser.options().anyCase();
    refersBack = tree.contains(Node.BackReference.class);
    automaton = new Automaton(tree);
    firstCharacters = findFirstCharacters();
  }

  static Regex of(String pattern, String flags, CallContext context) {
    Source source = new Source(pattern, flags);
    Regex regex = COMPILED.getIfPresent(source);
    if (regex == null) {
      regex = new Regex(source);
      context.reserve((long) BYTES_PER_STATE * regex.automaton.states());
      COMPILED.put(source, regex);
    }
    return regex;
  }

  boolean isIn(String text, CallContext context) {
    Simulation simulation = new Simulation(automaton, text, context);
    return refersBack
        ? find(simulation, text, 0) != null
        : simulation.search(0, true, firstCharacters) != null;
  }
  /** The matches from a place on, which do not overlap. Each is found when it is asked for. */
  Iterator<Match> matches(String text, int from, CallContext context) {
    Simulation simulation = new Simulation(automaton, text, context);
    return new AbstractIterator<>() {
      private int at = from;

      @Override
      protected @Nullable Match computeNext() {
        Match match = at > text.length() ? null : find(simulation, text, at);
        if (match == null) {
          return endOfData();
        }
        at = match.end(0) > match.start(0) ? match.end(0) : after(text, match.end(0));
        return match;
      }
    };
  }

  private @Nullable Match find(Simulation simulation, String text, int from) {
    int[] bounds = new int[2 * groups + 2];
    Arrays.fill(bounds, -1);
    Dissection dissection = new Dissection(simulation, text, anyCase, bounds);
    for (int at = from; at <= text.length(); at = after(text, bounds[0])) {
      int[] found = simulation.search(at, false, firstCharacters);
      if (found == null) {
        return null;
      }
      bounds[0] = found[0];
      BitSet lengths =
          refersBack ? dissection.lengths(automaton.whole, found[0], text.length()) : new BitSet();
      for (bounds[1] = found[1];
          bounds[1] >= 0;
          bounds[1] = Dissection.nextCut(automaton.whole, lengths, bounds[0], bounds[1])) {
        if (dissection.dissect(automaton.whole, bounds[0], bounds[1])) {
          return new Match(text, bounds);
        }
        dissection.forget(automaton.whole);
      }
    }
    return null;
  }

  private static int after(String text, int at) {
    return at < text.length() ? text.offsetByCodePoints(at, 1) : at + 1;
  }
  /** The characters at which a match can start, so that a search skips all others. */
  private CharSet findFirstCharacters() {
    CharSet first = new CharSet();
    BitSet seen = new BitSet();
    Deque<Integer> pending = new ArrayDeque<>(List.of(automaton.whole.begin()));
    while (!pending.isEmpty()) {
      for (Edge edge = automaton.forward.get(pending.pop()); edge != null; edge = edge.sibling()) {
        CharSet characters = edge.characters();
        if (characters != null) {
          first.add(characters);
        } else if (!seen.get(edge.target())) {
          seen.set(edge.target());
          pending.push(edge.target());
        }
      }
    }
    return seen.get(automaton.whole.end()) ? CharSet.all() : first;
  }
}
