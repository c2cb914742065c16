package dev.belfry.sql.planner.bound;

import static dev.belfry.sql.spi.type.Types.TEXT;
import static dev.belfry.sql.spi.type.Types.UNKNOWN;
import static dev.belfry.sql.spi.type.Types.VOID;
import static dev.belfry.sql.syntax.Names.spelled;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.Form;
import dev.belfry.sql.spi.type.RowType;
import java.util.List;
import java.util.stream.IntStream;

/** Prints the forms that make rows, and that pick parts of rows and arrays. */
record StructurePrinter(ExpressionPrinter expressions) {
  String print(Construct construct) {
    List<BoundExpression> operands = construct.operands();
    if (construct.form() == Form.ROW) {
      return row((RowType) construct.type(), Expressions.map(operands, this::field));
    }
    StringBuilder out = new StringBuilder("(" + expressions.print(operands.get(0)) + ")");
    if (construct.form() == Form.FIELD) {
      int position = (Integer) requireNonNull(((Constant) operands.get(1)).value());
      return out + "."
          + spelled(((RowType) operands.get(0).type()).fields().get(position).name());
    }
    for (int i = 1; i < operands.size(); i++) {
      out.append('[').append(bound(operands.get(i)));
      out.append(construct.form() == Form.SLICE ? ":" + bound(operands.get(++i)) : "")
          .append(']');
    }
    return out.toString();
  }

  /** Only a subquery can give an anonymous row's fields other names than f1, f2 and so on. */
  static String row(RowType type, List<String> values) {
    List<RowType.Field> fields = type.fields();
    String plain = "ROW(" + String.join(", ", values) + ")";
    if (!type.isAnonymous()) {
      return plain + "::" + type;
    }
    if (IntStream.range(0, fields.size())
        .allMatch(i -> fields.get(i).name().equals("f" + (i + 1)))) {
      return plain;
    }
    return IntStream.range(0, fields.size())
        .mapToObj(i -> values.get(i) + " AS " + spelled(fields.get(i).name()))
        .collect(joining(", ", "(SELECT \"a row\" FROM (SELECT ", ") AS \"a row\")"));
  }

  private String field(BoundExpression value) {
    return expressions.print(
        value instanceof Constant literal && literal.type() == UNKNOWN
            ? Constant.of(TEXT, literal.value())
            : value);
  }

  private String bound(BoundExpression bound) {
    return bound.type() == VOID ? "" : expressions.print(bound);
  }
}
