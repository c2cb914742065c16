package dev.belfry.sql.executor.rules;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.belfry.api.BelfryException;
import dev.belfry.api.DeferredWork;
import dev.belfry.api.Reservation;
import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.api.UncheckedWrites;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Deferral;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a transaction's deferred rules have yet to see, and what SET CONSTRAINTS has said.
 * Each change leaves a step that undoes it, so a savepoint is a number of steps.
 */
public final class DeferredRules implements DeferredWork {
  private static final int BYTES_PER_STEP = 96;

  /** Rules are compiled anew when anything changes, so it names its own by OID and class. */
  private record Waiting(
      long tableOid, TableRule rule, Class<?> side, RowEvent event, String role) {}

  private record Step(Runnable undo, long bytes) {}

  private final Supplier<Frame> frames;
  private final Reservation memory;
  private final List<Step> steps = new ArrayList<>();

  /** By the number of the step that added each. */
  private final TreeMap<Integer, Waiting> waiting = new TreeMap<>();

  /** The tables whose triggers are firing. */
  private final Multiset<Long> beingWritten = HashMultiset.create();

  private @Nullable Boolean allDeferred;
  private Map<Long, Boolean> deferredByOid = Map.of();

  private DeferredRules(Frame frame) {
    this.frames = frame.laterStatements();
    this.memory = frame.session().reserve("the rows for deferred constraints");
  }

  public static DeferredRules of(Frame frame) {
    UncheckedWrites engine = frame.transaction().unchecked();
    if (engine.deferred().isEmpty()) {
      engine.defer(new DeferredRules(frame));
    }
    return (DeferredRules) engine.deferred().orElseThrow();
  }

  /**
   * Fails if rows of a table are being written or are waiting, which a change to it would leave
   * unchecked.
   */
  public static void checkNoneOf(Table table, WriteTransaction transaction) {
    if (transaction.unchecked().deferred().orElse(null) instanceof DeferredRules rules) {
      long oid = transaction.oidOf(table);
      if (rules.beingWritten.contains(oid)) {
        throw SqlError.IN_USE.because(
            "table " + quote(table.name()) + " cannot change while a statement is writing it");
      } else if (rules.waiting.values().stream().anyMatch(one -> one.tableOid == oid)) {
        throw SqlError.IN_USE
            .because("table " + quote(table.name())
                + " has rows that deferred constraints or triggers have yet to see")
            .with(BelfryException.Field.HINT, "Run SET CONSTRAINTS ALL IMMEDIATE first.");
      }
    }
  }

  /** Keeps a table's triggers from redefining it, for as long as a frame lasts. */
  void keepDefinition(long tableOid, Frame frame) {
    beingWritten.add(tableOid);
    frame.onClose(() -> beingWritten.remove(tableOid));
  }

  /** SET CONSTRAINTS, which without any OID is for all. */
  public void set(List<Long> constraints, boolean deferred) {
    Boolean allBefore = allDeferred;
    Map<Long, Boolean> before = deferredByOid;
    step(0, () -> {
      allDeferred = allBefore;
      deferredByOid = before;
    });
    Map<Long, Boolean> after = constraints.isEmpty() ? new HashMap<>() : new HashMap<>(before);
    constraints.forEach(oid -> after.put(oid, deferred));
    deferredByOid = after;
    allDeferred = constraints.isEmpty() ? Boolean.valueOf(deferred) : allBefore;
    if (!deferred) {
      fire(one -> !isDeferred(one.rule));
    }
  }

  /**
   * False if the rule is to see the row at once. Otherwise it will, as the role that wrote the row.
   */
  boolean defer(AfterRule rule, long tableOid, RowEvent event, String role) {
    if (!isDeferred(rule.rule())) {
      return false;
    }
    int number = steps.size();
    step(
        BYTES_PER_STEP
            + Stream.of(event.before(), event.after())
                .filter(Objects::nonNull)
                .mapToLong(Row::heapBytes)
                .sum(),
        () -> waiting.remove(number));
    waiting.put(number, new Waiting(tableOid, rule.rule(), rule.getClass(), event, role));
    return true;
  }

  @Override
  public boolean isPending() {
    return !waiting.isEmpty();
  }

  @Override
  public void run() {
    fire(one -> true);
  }

  @Override
  public int mark() {
    return steps.size();
  }

  @Override
  public void rollbackTo(int mark) {
    while (steps.size() > mark) {
      Step last = steps.remove(steps.size() - 1);
      last.undo.run();
      memory.shrink(last.bytes);
    }
  }

  @Override
  public void close() {
    memory.close();
  }

  private boolean isDeferred(TableRule rule) {
    return deferredByOid.getOrDefault(
        rule.oid(),
        requireNonNullElse(
            allDeferred, rule.definition().deferral() == Deferral.INITIALLY_DEFERRED));
  }

  /** A trigger may add more, which have their turn too. */
  private void fire(Predicate<Waiting> isDue) {
    try (Frame frame = frames.get()) {
      StatementRules statement = StatementRules.of(frame);
      for (var next = waiting.firstEntry();
          next != null;
          next = waiting.higherEntry(next.getKey())) {
        Integer number = next.getKey();
        Waiting one = next.getValue();
        if (isDue.test(one)) {
          step(0, () -> waiting.put(number, one));
          waiting.remove(number);
          statement.as(one.role, () -> fire(one, statement));
          frame.checkStatement();
        }
      }
      statement.finish();
    }
  }

  private static void fire(Waiting one, StatementRules statement) {
    if (statement.frame().transaction().findObject(one.rule.oid()).isPresent()) {
      for (AfterRule rule : statement.rulesOf(one.tableOid).afterRules) {
        if (rule.rule().oid() == one.rule.oid() && rule.getClass() == one.side) {
          rule.fire(one.event, statement);
        }
      }
    }
  }

  private void step(long bytes, Runnable undo) {
    memory.grow(BYTES_PER_STEP + bytes);
    steps.add(new Step(undo, BYTES_PER_STEP + bytes));
  }
}
