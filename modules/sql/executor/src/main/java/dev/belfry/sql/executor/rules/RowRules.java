package dev.belfry.sql.executor.rules;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.sql.catalog.DomainType;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.executor.expression.DomainChecks;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bind.Binder;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The rules that look at nothing but the row itself: defaults, generated columns and checks. */
final class RowRules {
  /**
   * {@code guard} is the position of a column that must be true for it to have a value; else
   * negative.
   */
  private record Computed(int position, RowFormula value, int guard) {}

  private record Check(String name, RowFormula condition) {}

  private final Table table;
  private final RowType rowType;
  private final Predicate<Row> isInBounds;
  private final List<Computed> defaults = new ArrayList<>();
  private final List<Computed> generated = new ArrayList<>();

  /** They may read generated columns, so they come after those. */
  private final List<Computed> indexed = new ArrayList<>();

  private final List<Computed> guarded = new ArrayList<>();

  private final Map<Integer, DomainChecks> domains = new TreeMap<>();
  private final List<Check> checks = new ArrayList<>();

  RowRules(
      Table table,
      RowType rowType,
      List<TableRule> rules,
      Predicate<Row> isInBounds,
      Binder binder) {
    this.isInBounds = isInBounds;
    this.table = table;
    this.rowType = rowType;
    for (TableRule rule : rules) {
      if (rule.definition() instanceof RuleDefinition.Check check) {
        checks.add(
            new Check(rule.name(), RowFormula.condition(check.condition(), rowType, binder)));
      } else if (rule.definition() instanceof RuleDefinition.Computation computation) {
        Column<?> column = table.numbered(computation.column()).orElseThrow();
        List<Computed> group = switch (computation.source()) {
          case DEFAULT -> defaults;
          case STORED, VIRTUAL -> generated;
          case INDEXED -> computation.guard() == 0 ? indexed : guarded;
        };
        group.add(new Computed(
            table.position(column),
            RowFormula.valueFor(column, computation.value(), rowType, binder),
            table.numbered(computation.guard()).map(table::position).orElse(-1)));
      }
    }
    for (TableRule rule : rules) {
      if (rule.definition() instanceof RuleDefinition.OfDomain declared) {
        addDomain(
            table.numbered(declared.column()).orElseThrow(),
            binder.declaredType(declared.typeOid()),
            binder);
      }
    }
    defaults.sort(Comparator.comparingInt(Computed::position));
  }

  boolean isEmpty() {
    return domains.isEmpty()
        && Stream.of(defaults, generated, indexed, checks).allMatch(List::isEmpty);
  }

  /** Gives values to the columns that a row leaves to their defaults. */
  Row withDefaults(Row given, Frame frame) {
    Row row = frame.transaction().unchecked().withDefaults(given);
    Row.Builder completed = null;
    for (Computed one : defaults) {
      if (!row.isSet(one.position)) {
        completed = completed == null ? row.toBuilder() : completed;
        completed.set(
            one.position, one.value.stored(table.allColumns().get(one.position), row, frame));
      }
    }
    return completed == null ? row : completed.build();
  }

  /**
   * The row with all that is computed from its other columns. Fails unless it passes the checks.
   */
  Row finished(Row given, Frame frame) {
    Row row = computed(given, generated, frame);
    domains.forEach((position, domain) ->
        domain.check(rowType.fields().get(position).type().fromEngine(row.get(position)), frame));
    for (int position = 0; position < table.columns().size(); position++) {
      Column<?> column = table.columns().get(position);
      if (!column.isNullable() && row.get(position) == null) {
        throw Violations.notNull(column, row, rowType, frame);
      }
    }
    for (Check check : checks) {
      if (Boolean.FALSE.equals(check.condition.evaluate(null, row, frame))) {
        throw Violations.check(check.name, row, rowType, frame);
      }
    }
    if (!isInBounds.test(row)) {
      throw SqlError.CHECK_VIOLATION
          .because("the row is outside the bounds of partition " + quote(table.name()))
          .with(BelfryException.Field.TABLE, table.name());
    }
    return computed(computed(row, indexed, frame), guarded, frame);
  }

  /** The positions of the generated columns that read any of these. */
  BitSet generatedFrom(BitSet assigned) {
    BitSet reached = new BitSet();
    generated.stream()
        .filter(one -> one.value.readsAny(assigned))
        .forEach(one -> reached.set(one.position));
    return reached;
  }

  private void addDomain(Column<?> column, SqlType declared, Binder binder) {
    int position = table.position(column);
    domains.put(position, DomainChecks.of(declared, binder));
    if (declared instanceof DomainType domain
        && defaults.stream().noneMatch(own -> own.position == position)) {
      domain
          .defaultValue()
          .ifPresent(value -> defaults.add(
              new Computed(position, RowFormula.valueFor(column, value, rowType, binder), -1)));
    }
  }

  private Row computed(Row row, List<Computed> columns, Frame frame) {
    if (columns.isEmpty()) {
      return row;
    }
    Row.Builder builder = row.toBuilder();
    for (Computed one : columns) {
      boolean hasValue = one.guard < 0 || Boolean.TRUE.equals(row.get(one.guard));
      builder.set(
          one.position,
          hasValue ? one.value.stored(table.allColumns().get(one.position), row, frame) : null);
    }
    return builder.build();
  }
}
