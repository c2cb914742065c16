package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.type.Types.BOOL;
import static dev.belfry.sql.spi.type.Types.INT4;
import static dev.belfry.sql.spi.type.Types.TEXT;
import static dev.belfry.sql.spi.type.Types.UNKNOWN;

import dev.belfry.sql.catalog.Signature;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.Form;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Binds what makes arrays and rows. */
record StructureBinder(StatementCatalog catalog, Coercer coercer) {
  /** Items that are arrays themselves give it more dimensions. */
  Construct array(List<BoundExpression> items) {
    if (items.isEmpty()) {
      throw SqlError.UNDETERMINED_TYPE.because("an empty array needs a cast, as in ARRAY[]::int[]");
    }
    SqlType type = coercer.commonType(items, "ARRAY");
    return new Construct(
        Form.ARRAY, arrayOf(type), Expressions.map(items, item -> coercer.implicit(item, type)));
  }

  /** The type of an array of such items. */
  static SqlType arrayOf(SqlType item) {
    return item.element().isPresent() ? item : Signature.arrayOf(item);
  }

  /** A literal counts as text, but stays as it is in case the row is given another type. */
  Construct row(List<BoundExpression> values) {
    List<RowType.Field> fields = new ArrayList<>();
    for (BoundExpression value : values) {
      fields.add(new RowType.Field(
          "f" + (fields.size() + 1), value.type() == UNKNOWN ? TEXT : value.type()));
    }
    return new Construct(Form.ROW, catalog.record(fields), values);
  }

  static BoundExpression field(BoundExpression row, int position) {
    SqlType type = ((RowType) row.type()).fields().get(position).type();
    if (row instanceof Construct made && made.form() == Form.ROW) {
      BoundExpression value = made.operands().get(position);
      return value instanceof Constant literal && literal.type() == UNKNOWN
          ? Constant.of(type, literal.value())
          : value;
    }
    return new Construct(Form.FIELD, type, List.of(row, Constant.of(INT4, position)));
  }

  /** What {@code (row).*} stands for. */
  static List<Range.Field> fieldsOf(BoundExpression row) {
    if (!(row.type() instanceof RowType type) || type == Types.RECORD) {
      throw SqlError.WRONG_OBJECT_TYPE.because(
          "a value of type " + row.type() + " has no known fields");
    }
    return IntStream.range(0, type.fields().size())
        .mapToObj(i -> new Range.Field(type.fields().get(i).name(), field(row, i)))
        .toList();
  }

  /** IS NULL or IS NOT NULL, which of a row asks about all its fields. */
  Construct nullTest(BoundExpression value, boolean isNull) {
    Form form = value.type() instanceof RowType
        ? (isNull ? Form.HAS_ONLY_NULLS : Form.HAS_NO_NULLS)
        : (isNull ? Form.IS_NULL : Form.IS_NOT_NULL);
    return new Construct(form, BOOL, List.of(coercer.typed(value)));
  }
}
