package dev.belfry.sql.planner.deparse;

import com.google.common.collect.Lists;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.spi.type.Identifiers;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import java.util.stream.IntStream;

/** Prints a row so that its fields keep their names, which {@code to_json} and its kin show. */
record RowDeparser(ExpressionDeparser expressions, SourceDeparser sources) {
  void print(Construct row) {
    Layout out = expressions.out;
    RowType type = (RowType) row.type();
    List<BoundExpression> values = row.operands();
    List<Integer> positions = IntStream.range(0, values.size()).boxed().toList();
    String alias =
        sources.aliasOfRow(type, Lists.transform(values, expressions::resolved)).orElse(null);
    if (alias != null) {
      out.add(alias + ".*");
    } else if (type.isAnonymous()
        && !positions.stream().allMatch(i -> type.fields().get(i).name().equals("f" + (i + 1)))) {
      out.add("( SELECT whole.*::record AS whole FROM ( SELECT ")
          .list(positions, ", ", i -> {
            expressions.item(values.get(i));
            out.add(" AS " + Identifiers.spelled(type.fields().get(i).name()));
          })
          .add(") whole)");
    } else {
      out.add("ROW(")
          .list(values, ", ", expressions::item)
          .add(
              type.isAnonymous()
                  ? ")"
                  : ")::" + expressions.deparser.spelling(type, SqlType.NO_MODIFIER));
    }
  }
}
