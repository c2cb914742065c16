package dev.belfry.sql.executor.definition;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import dev.belfry.api.Column;
import dev.belfry.sql.catalog.PartitionBound;
import dev.belfry.sql.catalog.PartitionBound.Datum;
import dev.belfry.sql.catalog.PartitionBound.Sort;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Subquery;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.PartitionSyntax;
import dev.belfry.sql.syntax.PartitionSyntax.Strategy;
import java.util.ArrayList;
import java.util.List;

/** Evaluates FOR VALUES. */
record PartitionBounds(DefinitionContext context, Strategy strategy, List<Column<?>> key) {
  PartitionBound of(PartitionSyntax.Bound written, long tableOid, long parentOid) {
    if (written.strategy() == null ? strategy == Strategy.HASH : written.strategy() != strategy) {
      throw SqlError.BAD_DEFINITION.because("the bound does not suit partitioning by " + strategy);
    }
    List<Datum> from = written.strategy() == null
        ? List.of()
        : switch (strategy) {
          case LIST ->
            written.from().stream()
                .map(value -> datum(value, key.get(0)))
                .distinct()
                .toList();
          case RANGE -> limit(written.from());
          case HASH -> residue(written.from());
        };
    return new PartitionBound(
        tableOid, parentOid, from, written.to().isEmpty() ? List.of() : limit(written.to()));
  }

  private List<Datum> limit(List<Expression> values) {
    if (values.size() != key.size()) {
      throw SqlError.BAD_DEFINITION.because(
          "a range's bound has a value for each column of the key");
    }
    List<Datum> limit = new ArrayList<>();
    for (Expression value : values) {
      Datum datum = value instanceof Expression.Name name
              && name.table() == null
              && name.column().matches("m(in|ax)value")
          ? new Datum(Sort.valueOf(Ascii.toUpperCase(name.column())), "")
          : datum(value, key.get(limit.size()));
      Sort before = limit.isEmpty() ? Sort.VALUE : Expressions.last(limit).sort();
      if (datum.sort() == Sort.NULL) {
        throw SqlError.BAD_OBJECT_DEFINITION.because("a range's bound cannot be NULL");
      } else if (before != Sort.VALUE && datum.sort() != before) {
        throw SqlError.TYPE_MISMATCH.because("only " + before + " can follow " + before);
      }
      limit.add(datum);
    }
    return limit;
  }

  private List<Datum> residue(List<Expression> written) {
    List<Datum> numbers = Expressions.map(written, number -> datum(number, Column.int4("modulus")));
    List<Integer> values =
        Expressions.map(numbers, number -> requireNonNullElse(Ints.tryParse(number.text()), -1));
    if (values.get(1) < 0 || values.get(1) >= values.get(0)) {
      throw SqlError.BAD_DEFINITION.because(
          "the remainder must be from 0 to one less than the modulus");
    }
    return numbers;
  }

  private Datum datum(Expression written, Column<?> column) {
    BoundExpression bound = context.binder().valueFor(column, written);
    if (Expressions.contains(bound, part -> part instanceof Subquery)) {
      throw SqlError.NOT_SUPPORTED.because("a partition's bound cannot have a subquery");
    }
    SqlType type = bound.type();
    Object stored = type.toStored(
        ExpressionCompiler.WITHOUT_ROW.compile(bound).evaluate(context.frame()), column);
    return stored == null
        ? new Datum(Sort.NULL, "")
        : new Datum(
            Sort.VALUE,
            type.format(requireNonNull(type.fromEngine(column.fit(stored))), PartitionBound.TEXTS));
  }
}
