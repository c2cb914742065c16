package dev.belfry.sql.executor.operator;

import static java.util.Objects.requireNonNull;

import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.spill.WorkMemory;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.SystemScan;
import dev.belfry.sql.spi.SystemRelation;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Reads a system relation. It takes all rows at once, so that they are those of one moment. */
public final class SystemScanOperator implements Operator {
  private final SystemRelation relation;
  private final List<Integer> columns;
  private final List<SqlType> types;
  private final SystemScan.@Nullable Lookup lookup;
  private final @Nullable Evaluator key;

  public SystemScanOperator(SystemScan scan, StepCompiler compiler) {
    relation = scan.source().relation();
    columns = Expressions.map(scan.outputs(), scan.source().columns()::indexOf);
    types = Expressions.typesOf(scan.outputs());
    lookup = scan.lookup();
    key = lookup == null ? null : compiler.expressions(List.of()).compile(lookup.value());
  }

  @Override
  public RowStream open(Frame frame, Demand demand) {
    frame.leaveRow();
    Frame own = frame.inner();
    Reading reading = new Reading(wantedValues(frame), own);
    if (key == null || !reading.keyValues.isEmpty()) {
      relation.read(reading, own);
    }
    return RowStream.of(reading::next, types, frame);
  }

  private List<Object> wantedValues(Frame frame) {
    Object value = key == null ? null : key.evaluate(frame);
    if (value instanceof List<?> list && requireNonNull(lookup).isList()) {
      return list.stream()
          .filter(Objects::nonNull)
          .distinct()
          .map(Object.class::cast)
          .toList();
    }
    return value == null ? List.of() : List.of(value);
  }

  private final class Reading implements SystemRelation.Request {
    private final Queue<@Nullable Object[]> rows = new ArrayDeque<>();
    private final List<Object> keyValues;
    private final Frame frame;

    Reading(List<Object> keyValues, Frame frame) {
      this.keyValues = keyValues;
      this.frame = frame;
    }

    @Override
    public List<Integer> columns() {
      return columns;
    }

    @Override
    public Optional<String> key() {
      return Optional.ofNullable(lookup).map(SystemScan.Lookup::key);
    }

    @Override
    public List<Object> keyValues() {
      return keyValues;
    }

    @Override
    public void add(@Nullable Object[] row) {
      frame.checkStatement();
      frame.reserve(WorkMemory.sizeOf(row, types));
      rows.add(row);
    }

    @Nullable
    Object @Nullable [] next() {
      if (rows.isEmpty()) {
        frame.close();
      }
      return rows.poll();
    }
  }
}
