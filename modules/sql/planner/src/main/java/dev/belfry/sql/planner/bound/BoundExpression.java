package dev.belfry.sql.planner.bound;

import static dev.belfry.sql.spi.type.Types.BOOL;
import static dev.belfry.sql.spi.type.Types.INT4;
import static java.time.ZoneOffset.UTC;

import dev.belfry.sql.catalog.Comparer;
import dev.belfry.sql.catalog.Conversion;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An expression whose names, types and routines are resolved. Equal ones compute the same. */
public interface BoundExpression {
  SqlType type();

  /** The length or precision that its values are known to keep to. */
  default int modifier() {
    return SqlType.NO_MODIFIER;
  }

  /** The expressions directly inside it. */
  default List<BoundExpression> operands() {
    return List.of();
  }

  /** A copy with other operands of the same types. */
  default BoundExpression withOperands(List<BoundExpression> operands) {
    return this;
  }

  /** While its type is unknown, its value is the literal's text. */
  record Constant(SqlType type, int modifier, @Nullable Object value) implements BoundExpression {
    public static Constant of(SqlType type, @Nullable Object value) {
      return new Constant(type, SqlType.NO_MODIFIER, value);
    }

    /** Null for NULL. */
    public @Nullable String text() {
      return value == null ? null : type.format(value, TextContext.in(UTC));
    }

    /** By their texts, since 1.0 and 1.00 are equal numbers that give different results. */
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Constant that
          && type == that.type
          && modifier == that.modifier
          && Objects.equals(text(), that.text());
    }

    @Override
    public int hashCode() {
      return Objects.hash(type, text());
    }
  }

  /** {@code $1} has index 0. */
  record Parameter(int index, SqlType type) implements BoundExpression {}

  /**
   * A column of a source, or a value that a step of the plan computes.
   *
   * @param id unique in the statement
   * @param source the alias of its source; empty if it has none
   */
  record Variable(int id, String source, String name, SqlType type, int modifier)
      implements BoundExpression {
    // Written out, since a new JVM takes long to generate its first record's.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Variable that
          && id == that.id
          && source.equals(that.source)
          && name.equals(that.name)
          && type.equals(that.type)
          && modifier == that.modifier;
    }

    @Override
    public int hashCode() {
      return id;
    }
  }

  /** A function or an operator. */
  record Call(Routine routine, SqlType type, List<BoundExpression> operands)
      implements BoundExpression {

    @Override
    public Call withOperands(List<BoundExpression> operands) {
      return new Call(routine, type, operands);
    }
  }

  /** A value of an outer query's row, which is fixed while the inner query runs. */
  record OuterValue(int slot, SqlType type, int modifier) implements BoundExpression {}

  /** GROUPING: a bit for each operand, which is set if the row's grouping set lacks that key. */
  record GroupingBits(List<BoundExpression> operands) implements BoundExpression {
    @Override
    public SqlType type() {
      return INT4;
    }

    @Override
    public GroupingBits withOperands(List<BoundExpression> operands) {
      return new GroupingBits(operands);
    }
  }

  /** Converts a value, and then fits it to the modifier if there is one. */
  record Cast(BoundExpression operand, SqlType type, int modifier, Conversion conversion)
      implements BoundExpression {
    @Override
    public List<BoundExpression> operands() {
      return List.of(operand);
    }

    @Override
    public Cast withOperands(List<BoundExpression> operands) {
      return new Cast(operands.get(0), type, modifier, conversion);
    }
  }

  /** Compares its two operands, or in one of the other ways that its {@link Comparing} names. */
  record Comparison(
      Comparing form,
      Relation relation,
      Comparer comparer,
      BoundExpression left,
      BoundExpression right)
      implements BoundExpression {
    @Override
    public SqlType type() {
      return form == Comparing.NULLIF ? left.type() : BOOL;
    }

    @Override
    public List<BoundExpression> operands() {
      return List.of(left, right);
    }

    @Override
    public Comparison withOperands(List<BoundExpression> operands) {
      return new Comparison(form, relation, comparer, operands.get(0), operands.get(1));
    }
  }

  /** ANY or ALL with an operator that is no comparison. */
  record QuantifiedCall(Routine routine, boolean all, List<BoundExpression> operands)
      implements BoundExpression {
    @Override
    public SqlType type() {
      return BOOL;
    }

    @Override
    public QuantifiedCall withOperands(List<BoundExpression> operands) {
      return new QuantifiedCall(routine, all, operands);
    }
  }

  enum Comparing {
    PLAIN,
    /** With each element of the array on the right, of which one must be so related. */
    ANY,
    ALL,
    IS_DISTINCT,
    NULLIF
  }

  /**
   * Orders two rows by their first unequal pair. Its operands are the left row and then the right.
   */
  record RowComparison(Relation relation, List<Comparer> comparers, List<BoundExpression> operands)
      implements BoundExpression {
    public List<BoundExpression> left() {
      return operands.subList(0, comparers.size());
    }

    public List<BoundExpression> right() {
      return operands.subList(comparers.size(), operands.size());
    }

    @Override
    public SqlType type() {
      return BOOL;
    }

    @Override
    public RowComparison withOperands(List<BoundExpression> operands) {
      return new RowComparison(relation, comparers, operands);
    }
  }

  /** One of SQL's own forms, which mostly do not evaluate all their operands. */
  record Construct(Form form, SqlType type, List<BoundExpression> operands)
      implements BoundExpression {
    @Override
    public Construct withOperands(List<BoundExpression> operands) {
      return new Construct(form, type, operands);
    }
  }

  enum Form {
    AND,
    OR,
    NOT,
    IS_NULL,
    IS_NOT_NULL,
    /** A value, then two comparisons of the {@link Subject} with its bounds. */
    BETWEEN,
    /** Pairs of a condition and its result, then the result of ELSE. */
    CASE,
    /** A value, and then the same, where each condition compares the {@link Subject}. */
    CASE_OF,
    COALESCE,
    GREATEST,
    LEAST,
    /** Its elements, or the arrays that it has one more dimension than. */
    ARRAY,
    ROW,
    /** A row, and the constant position of one of its fields. */
    FIELD,
    /** An array, and a subscript for each dimension. */
    ELEMENT,
    /** An array, and two bounds for each dimension. One that is left out has type void. */
    SLICE,
    /** IS NULL of a row, which looks at its fields. */
    HAS_ONLY_NULLS,
    HAS_NO_NULLS
  }

  /** The first operand of the nearest BETWEEN or CASE around it, which is evaluated only once. */
  record Subject(SqlType type) implements BoundExpression {}

  /** WHERE CURRENT OF, which stands only as the whole condition of a write. */
  record CurrentOf(String cursor) implements BoundExpression {
    @Override
    public SqlType type() {
      return BOOL;
    }
  }

  /** The default of the column that it is assigned to. */
  record ColumnDefault(SqlType type) implements BoundExpression {}
}
