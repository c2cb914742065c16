package dev.belfry.sql.executor.expression;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.ReadView;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What all the frames of one run of a statement share. Its workers may call it too. */
final class Run {
  final SessionEnvironment environment;
  final @Nullable Object[] parameters;

  /** Set before any worker starts. Null for a statement that reads at most one row. */
  @Nullable
  ReadView view;

  /** Tells whether the plan's definitions are still the newest. */
  BooleanSupplier planHolds = () -> true;

  /** Whether it failed, before any effect, because they were not. */
  boolean isOutdated;

  private volatile @Nullable Map<Object, Once> results;

  Run(SessionEnvironment environment, @Nullable Object[] parameters) {
    this.environment = environment;
    this.parameters = parameters;
  }

  /** The place for something that is computed once. */
  Once once(Object key) {
    Map<Object, Once> known = results;
    Once found = known == null ? null : known.get(key);
    return found == null ? add(key) : found;
  }

  @Nullable
  Object computed(Object key) {
    Map<Object, Once> known = results;
    Once found = known == null ? null : known.get(key);
    return found == null ? null : found.value;
  }

  private synchronized Once add(Object key) {
    Map<Object, Once> known = results == null ? new ConcurrentHashMap<>() : results;
    results = known;
    return requireNonNull(known).computeIfAbsent(key, absent -> new Once());
  }

  /** Whoever computes its value holds its monitor. */
  static final class Once {
    volatile @Nullable Object value;
  }
}
