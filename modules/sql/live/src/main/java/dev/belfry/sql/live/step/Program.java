package dev.belfry.sql.live.step;

import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.Dependencies;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.expression.SessionEnvironment;
import dev.belfry.sql.executor.live.BoundQuery;
import dev.belfry.sql.executor.live.LiveRequest;
import dev.belfry.sql.executor.live.ResultRow;
import dev.belfry.sql.executor.live.RowChanges;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.TableSize;
import dev.belfry.sql.spi.Volatility;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A live query, compiled. Immutable, so it serves any number of subscriptions. */
public final class Program {

  /** About what one plan takes, with the step that runs it. */
  private static final long PLAN_BYTES = 8 << 10;

  private final Step top;
  private final LiveRequest.RowPrinter printer;
  private final List<WatchPattern> patterns;
  private final List<SqlType> parameters;
  private final Dependencies dependencies;
  private final List<TableSize> sizes;
  private final Map<Long, String> definitions = new HashMap<>();
  private final boolean readsDefinitions;
  private final long heapBytes;

  /** Why it is run again after each change; null if it is not. */
  private final @Nullable String obstacle;

  /** Fails if the query cannot be live. */
  public Program(BoundQuery query, LiveRequest.RowPrinter printer) {
    Plan logical = Refusals.check(query);
    StatementCatalog catalog = query.catalog();
    SubPlans plans = new SubPlans(query);
    obstacle = catalog.dependencies().unstable().stream()
        .filter(one -> one.stored() != null && one.traits().volatility() == Volatility.STABLE)
        .map(one -> "the function " + one.name() + ", which may read tables")
        .findFirst()
        .or(() -> Obstacles.in(logical))
        .orElse(null);
    if (obstacle == null) {
      top = new StepBuilder(plans).build(logical);
      patterns = WatchPattern.in(logical, catalog.reader());
    } else {
      Plan physical = query.planner().plan(query.select());
      top = new ConstantStep(physical.outputs(), plans.compile(physical), new RowShape(List.of()));
      patterns = WatchPattern.in(physical, catalog.reader());
    }
    this.printer = printer;
    parameters = query.parameters();
    dependencies = catalog.dependencies();
    sizes = query.planner().assumedSizes();
    query
        .relations()
        .forEach(one -> definitions.put(one.oid(), definitionOf(one, catalog.reader())));
    readsDefinitions = !dependencies.isQuick()
        && (dependencies.unstable().stream().anyMatch(Routine::mayUseTransaction)
            || top.layout().stream().anyMatch(column -> column.type().namesObjects()));
    heapBytes = PLAN_BYTES * plans.count();
  }

  public boolean isIncremental() {
    return obstacle == null;
  }

  /** Whether its result may change with any definition, as through a function that is replaced. */
  public boolean readsDefinitions() {
    return readsDefinitions;
  }

  public List<SqlType> parameters() {
    return parameters;
  }

  public Dependencies dependencies() {
    return dependencies;
  }

  public long heapBytes() {
    return heapBytes;
  }

  /**
   * Whether its definitions and rights still hold, and its tables have about the sizes it assumed.
   */
  public boolean holdsIn(WriteTransaction transaction) {
    return dependencies.tablesStillHold(transaction)
        && sizes.stream().allMatch(size -> size.stillHolds(transaction));
  }

  /** Fails unless it names the same tables and views as an earlier one, with the same columns. */
  public void checkContinues(Program earlier) {
    MapDifference<Long, String> difference = Maps.difference(earlier.definitions, definitions);
    if (!difference.areEqual()) {
      String changed = Stream.of(
              difference.entriesOnlyOnLeft().values().stream(),
              difference.entriesDiffering().values().stream()
                  .map(MapDifference.ValueDifference::leftValue),
              difference.entriesOnlyOnRight().values().stream())
          .flatMap(names -> names)
          .findFirst()
          .orElseThrow();
      throw SqlError.WRONG_STATE.because(
          changed.substring(0, changed.indexOf('\0')) + " has been altered under the live query");
    }
  }

  /** The rows that concern a subscription with these values. */
  public Set<Watch> watches(SessionEnvironment environment, @Nullable Object[] values) {
    Set<Watch> watches = new HashSet<>(2);
    try (Frame frame = new Frame(environment, values)) {
      patterns.forEach(pattern -> pattern.addTo(watches, frame));
    }
    return watches;
  }

  /** Gives the whole result, and fills an empty memory. */
  public void load(
      SessionEnvironment environment,
      @Nullable Object[] values,
      Memory memory,
      Consumer<ResultRow> rows) {
    try (Pass pass = new Pass(environment, values, memory, List.of())) {
      top.load(pass, row -> rows.accept(printer.print(row, pass.at(row))));
    }
  }

  /** How the result has changed. After a failure the memory is of no use. */
  public RowChanges change(
      SessionEnvironment environment,
      @Nullable Object[] values,
      Memory memory,
      List<TableChange> changes) {
    RowChanges result = new RowChanges();
    try (Pass pass = new Pass(environment, values, memory, changes)) {
      top.change(pass).forEach((row, weight) -> {
        ResultRow printed = printer.print(row.values, pass.at(row.values));
        pass.borrow(printed.heapBytes());
        result.add(printed, Math.toIntExact(weight));
      });
    }
    return result;
  }

  /** The lines of EXPLAIN. */
  public static List<String> explain(BoundQuery query) {
    LiveRequest.RowPrinter neverCalled = (values, frame) -> () -> 0;
    return new Program(query, neverCalled).explain(query.catalog().reader());
  }

  private List<String> explain(ReadTransaction reader) {
    List<String> lines = new ArrayList<>();
    lines.add("Live Query: " + (obstacle == null ? "incremental" : "run again and compared"));
    if (obstacle != null) {
      lines.add("  Because Of: " + obstacle);
    }
    patterns.stream()
        .map(pattern ->
            "  Woken By: " + reader.findTable(pattern.tableOid()).orElseThrow().name()
                + (pattern.equalities().isEmpty() ? "" : " (" + pattern.columns() + ")"))
        .distinct()
        .forEach(lines::add);
    if (obstacle == null) {
      top.outline().print("  ", lines);
    }
    return lines;
  }

  /** Its kind and name and, after a zero, its columns. */
  private static String definitionOf(CatalogObject relation, ReadTransaction reader) {
    return relation.kind() + " " + SqlError.quote(relation.name()) + '\0'
        + reader.findTable(relation.oid()).map(Table::columns).orElse(List.of());
  }
}
