package dev.belfry.sql.executor.join;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ObjectArrays;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Operator;
import dev.belfry.sql.executor.operator.RowCursor;
import dev.belfry.sql.executor.spill.HashTable;
import dev.belfry.sql.executor.spill.RowKeys;
import dev.belfry.sql.executor.spill.RowSource;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Comparison;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Relation;
import dev.belfry.sql.planner.bound.Subquery;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** ANY and ALL of a subquery's rows, in three-valued logic. */
final class QuantifiedRows {
  /** Rows that are the same for every test. Thread-safe. */
  interface Held {
    /** The tested values are in the frame's slots. */
    @Nullable
    Boolean test(Frame frame);
  }

  private final boolean all;
  private final Evaluator test;
  private final List<SqlType> types;

  /** For IN and {@code <> ALL}, the two sides of each equality; otherwise none. */
  private final Evaluator[] soughtKeys;

  private final Evaluator[] heldKeys;
  private final List<SqlType> keyTypes;

  QuantifiedRows(Subquery subquery, ExpressionCompiler expressions) {
    BoundExpression condition = requireNonNull(subquery.test());
    all = subquery.kind() == Subquery.Kind.ALL;
    test = expressions.compile(condition);
    types = Expressions.typesOf(expressions.layout());
    List<BoundExpression> parts = all ? List.of(condition) : Expressions.conjunctsOf(condition);
    boolean hashes = parts.stream()
        .allMatch(part -> part instanceof Comparison one
            && one.relation() == (all ? Relation.UNEQUAL : Relation.EQUAL)
            && one.left().type().base() == one.right().type().base());
    List<BoundExpression> equalities = hashes ? parts : List.of();
    soughtKeys =
        expressions.compileAll(Expressions.map(equalities, one -> one.operands().get(0)));
    heldKeys =
        expressions.compileAll(Expressions.map(equalities, one -> one.operands().get(1)));
    keyTypes = Expressions.map(equalities, one -> one.operands().get(1).type());
  }

  @Nullable
  Boolean test(RowSource rows, Frame frame) {
    boolean isUnknown = false;
    for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
      Object truth = test.evaluate(frame.at(row, row.length - types.size()));
      if (truth != null && (Boolean) truth != all) {
        return !all;
      }
      isUnknown |= truth == null;
    }
    return isUnknown ? null : all;
  }

  /** Rows whose keys have a NULL can never be equal, only unknown, and are kept apart. */
  Held hold(Operator query, Frame owner) {
    RowKeys keys = new RowKeys(keyTypes);
    List<SqlType> heldTypes = Expressions.concat(keyTypes, types);
    HashTable.Builder complete = new HashTable.Builder(keys, heldTypes, owner);
    HashTable.Builder incomplete = new HashTable.Builder(new RowKeys(List.of()), heldTypes, owner);
    query.read(owner, false, (stream, frame) -> {
      for (RowCursor rows = new RowCursor(stream, frame); rows.next(); ) {
        @Nullable
        Object[] row =
            ObjectArrays.concat(Evaluator.evaluateAll(heldKeys, frame), rows.copy(), Object.class);
        (keys.hasNull(row) ? incomplete : complete).add(row);
      }
    });
    HashTable known = complete.build();
    HashTable doubtful = incomplete.build();
    return frame -> {
      if (keys.count() == 0) {
        frame.checkStatement();
        return test(allOf(known, frame), frame);
      }
      @Nullable Object[] sought = Evaluator.evaluateAll(soughtKeys, frame);
      HashTable.Search search = known.search(frame);
      search.seek(sought);
      if (search.next()) {
        return !all;
      }
      return (mayEqual(doubtful, frame) || (keys.hasNull(sought) && mayEqual(known, frame)))
          ? null
          : all;
    };
  }

  private boolean mayEqual(HashTable table, Frame frame) {
    RowSource rows = table.size() == 0 ? () -> null : allOf(table, frame);
    for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
      if (test.evaluate(frame.at(row, row.length - types.size())) == null) {
        return true;
      }
    }
    return false;
  }

  private RowSource allOf(HashTable table, Frame frame) {
    HashTable.Search search = table.search(frame);
    search.seekAll();
    return () -> search.next() ? search.row() : null;
  }
}
