package dev.belfry.sql.session;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.MapMaker;
import dev.belfry.api.BelfryException;
import dev.belfry.api.MemoryBudget;
import dev.belfry.api.Reservation;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import dev.belfry.sql.syntax.Parser;
import dev.belfry.sql.syntax.Shape;
import dev.belfry.sql.syntax.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the plans of texts that a session sends again and again without naming them. A plan is used
 * only while no definition has changed, and anything unusual takes the long way, so that a client
 * cannot tell.
 */
final class RecentQueries {
  private static final int MAX_QUERIES = 64;
  private static final int MAX_CHARS = 8192;

  /** A power of two. Keys that share a place only forget each other. */
  private static final int SIGHTINGS = 128;

  /** Nobody can take a plan from an idle session, so all of them share this part of the budget. */
  private static final int BUDGET_PARTS = 8;

  private static final Map<MemoryBudget, AtomicLong> BYTES_BY_ENGINE =
      new MapMaker().weakKeys().makeMap();

  private record Key(String text, List<Integer> typeOids, boolean isTemplate) {
    static Key of(String text, List<SqlType> declared, boolean isTemplate) {
      List<Integer> oids = new ArrayList<>(declared.size());
      declared.forEach(type -> oids.add(type.oid()));
      return new Key(text, oids, isTemplate);
    }

    // Written out, since a new JVM takes long to generate its first record's.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key that
          && isTemplate == that.isTemplate
          && text.equals(that.text)
          && typeOids.equals(that.typeOids);
    }

    @Override
    public int hashCode() {
      return (text.hashCode() * 31 + typeOids.hashCode()) * 31 + Boolean.hashCode(isTemplate);
    }
  }

  private record Kept(Query query, long heapBytes) {}

  private final SessionContext context;
  private final Reservation memory;
  private final AtomicLong bytesOfAll;
  private final Map<Key, Kept> queries = new LinkedHashMap<>(0, 1, true);

  /** The hash of a key that has come once, or its complement if that key's plan is of no use. */
  private final int[] sightings = new int[SIGHTINGS];

  RecentQueries(SessionContext context) {
    this.context = context;
    this.memory = context.session().reserve("the plans of recent statements");
    this.bytesOfAll =
        BYTES_BY_ENGINE.computeIfAbsent(context.belfry.memory(), budget -> new AtomicLong());
  }

  void forgetAll() {
    List.copyOf(queries.keySet()).forEach(this::forget);
  }

  /** The query of a text that has come before with the same types; else null. */
  @Nullable
  Query sameAs(String text, List<SqlType> declared, boolean waits) {
    return text.length() > MAX_CHARS
        ? null
        : find(
            Key.of(text, declared, false),
            declared,
            waits,
            query -> !Shape.hasString(text)
                && (query.statement.syntax instanceof Statement.Select
                    || query.statement.syntax instanceof Statement.Write));
  }

  /** The same for one that had other values, if its plan is as good for any. */
  @Nullable
  FilledQuery like(String text, boolean waits) {
    Shape shape = Shape.of(text);
    if (shape == null) {
      return null;
    }
    List<SqlType> declared = new ArrayList<>(shape.values().size());
    for (Object value : shape.values()) {
      declared.add(
          value instanceof Integer
              ? Types.INT4
              : value instanceof Long ? Types.INT8 : Types.UNKNOWN);
    }
    Query query = find(
        Key.of(shape.template(), declared, true), declared, waits, made -> isShared(shape, made));
    if (query == null) {
      return null;
    }
    @Nullable Object[] values = shape.values().toArray();
    try {
      for (int i = 0; i < values.length; i++) {
        values[i] = values[i] instanceof String literal
            ? query.parameters().get(i).parse(literal, context)
            : values[i];
      }
    } catch (BelfryException leftToTheBinder) {
      return null;
    }
    return new FilledQuery(query.writtenAs(text), values);
  }

  private static boolean isShared(Shape shape, Query query) {
    CompiledStatement plan = query.compiled();
    return shape.isFaithful(query.statement.syntax)
        && plan != null
        && plan.executable().isShort()
        && plan.parameters().stream().allMatch(DetachedType::isCore);
  }

  private @Nullable Query find(
      Key key, List<SqlType> declared, boolean waits, Predicate<Query> suits) {
    if (context.block.isFailed()) {
      return null;
    }

    Kept kept = queries.get(key);
    int hash = key.hashCode();
    int place = hash & (SIGHTINGS - 1);
    if (kept != null) {
      if (isCurrent(kept.query)) {
        return kept.query;
      }
      forget(key);
    } else if (sightings[place] == hash) {
      Query made = tryPrepare(key.text, declared, waits);
      boolean isKept = made != null && suits.test(made) && keep(key, made);
      sightings[place] = isKept ? 0 : ~hash;
      return isKept ? made : null;
    }
    sightings[place] = sightings[place] == ~hash ? ~hash : hash;
    return null;
  }

  private boolean isCurrent(Query query) {
    CompiledStatement plan = query.compiled();
    return plan != null
        && plan.hasCurrentExtensions()
        && plan.dependencies().wereJustChecked(context.transaction())
        && plan.suitsSizes(context.transaction());
  }

  private @Nullable Query tryPrepare(String text, List<SqlType> declared, boolean waits) {
    try {
      List<Parser.Parsed> all = Parser.parse(text, context.beginText()::grow);
      return all.size() == 1 && all.get(0).statement() instanceof Statement.Data
          ? new StatementRunner(context)
              .prepare(new SqlStatement(all.get(0), false), declared, waits)
          : null;
    } catch (BelfryException leftToTheLongWay) {
      return null;
    }
  }

  private boolean keep(Key key, Query query) {
    if (queries.size() == MAX_QUERIES) {
      forget(queries.keySet().iterator().next());
    }
    Kept kept = new Kept(query, query.heapBytes() + 2L * key.text.length());
    boolean fits =
        bytesOfAll.addAndGet(kept.heapBytes) <= context.belfry.memory().limitBytes() / BUDGET_PARTS
            && memory.tryGrow(kept.heapBytes);
    if (fits) {
      queries.put(key, kept);
    } else {
      bytesOfAll.addAndGet(-kept.heapBytes);
    }
    return fits;
  }

  private void forget(Key key) {
    long bytes = requireNonNull(queries.remove(key)).heapBytes;
    memory.shrink(bytes);
    bytesOfAll.addAndGet(-bytes);
  }
}
