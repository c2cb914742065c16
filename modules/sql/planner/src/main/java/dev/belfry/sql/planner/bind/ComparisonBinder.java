package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.type.Types.BOOL;
import static dev.belfry.sql.spi.type.Types.UNKNOWN;

import dev.belfry.sql.catalog.Comparer;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.catalog.Signature;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Comparing;
import dev.belfry.sql.planner.bound.BoundExpression.Comparison;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.Form;
import dev.belfry.sql.planner.bound.BoundExpression.QuantifiedCall;
import dev.belfry.sql.planner.bound.BoundExpression.RowComparison;
import dev.belfry.sql.planner.bound.BoundExpression.Subject;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Relation;
import dev.belfry.sql.spi.SqlCast;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Binds everything that compares values. */
record ComparisonBinder(StatementCatalog catalog, Coercer coercer) {
  /** A tested row is repeated for each row of its list, and such tests can be nested. */
  private static final long MAX_REPEATED_NODES = 4_000_000;

  /** One of the six operators, which an extension may have for a type without an order. */
  BoundExpression operator(Relation relation, BoundExpression left, BoundExpression right) {
    return catalog.routines().comparison(relation.symbol(), left.type(), right.type())
            instanceof Routine routine
        ? coercer.call(routine, List.of(left, right))
        : compare(Comparing.PLAIN, relation, left, right);
  }

  Comparison compare(
      Comparing form, Relation relation, BoundExpression first, BoundExpression second) {
    BoundExpression left = besideRow(first, second.type());
    BoundExpression right = besideRow(second, first.type());
    Comparer comparer = comparer(relation, left.type(), right.type());
    return new Comparison(
        form,
        relation,
        comparer,
        coercer.implicit(left, comparer.parameters().get(0)),
        coercer.implicit(right, comparer.parameters().get(1)));
  }

  BoundExpression quantified(
      String symbol, boolean all, BoundExpression tested, BoundExpression array) {
    SqlType element = array.type() == UNKNOWN
        ? UNKNOWN
        : array
            .type()
            .element()
            .orElseThrow(() -> SqlError.WRONG_OBJECT_TYPE.because(
                "ANY and ALL need an array, not a " + array.type()));
    Relation relation = Relation.withSymbol(symbol).orElse(null);
    if (relation == null) {
      List<SqlType> types = List.of(tested.type(), element);
      Routine routine =
          catalog.routines().instantiate(catalog.routines().operator(symbol, types), types, false);
      if (routine.result() != BOOL) {
        throw SqlError.WRONG_OBJECT_TYPE.because(
            "ANY and ALL need an operator that gives a boolean");
      }
      return new QuantifiedCall(
          routine,
          all,
          List.of(
              coercer.implicit(tested, routine.parameters().get(0)),
              coercer.implicit(array, Signature.arrayOf(routine.parameters().get(1)))));
    }
    Comparer comparer = comparer(relation, tested.type(), element);
    return new Comparison(
        all ? Comparing.ALL : Comparing.ANY,
        relation,
        comparer,
        coercer.implicit(tested, comparer.parameters().get(0)),
        coercer.implicit(array, Signature.arrayOf(comparer.parameters().get(1))));
  }

  /**
   * Items that share a type with the tested value become an array; others are compared one by one.
   */
  BoundExpression in(BoundExpression tested, List<BoundExpression> items) {
    List<SqlType> types = Stream.concat(Stream.of(tested), items.stream())
        .map(BoundExpression::type)
        .distinct()
        .toList();
    SqlType common = catalog
        .commonType(types)
        .map(SqlType::base)
        .filter(type ->
            type.array().isPresent() && types.stream().allMatch(one -> convertsTo(one, type)))
        .orElse(null);
    if (common == null) {
      return rowIn(
          Stream.concat(Stream.of(tested), items.stream()).map(List::of).toList());
    }
    List<BoundExpression> elements =
        items.stream().map(item -> coercer.implicit(item, common)).toList();
    return quantified(
        Relation.EQUAL.symbol(),
        false,
        tested,
        new Construct(Form.ARRAY, common.array().orElseThrow(), elements));
  }

  /** Whether the first row equals any of the others. */
  BoundExpression rowIn(List<List<BoundExpression>> rows) {
    checkRepeatable(rows.get(0), rows.size());
    return chain(
        Form.OR,
        rows.stream().skip(1).map(row -> rows(Relation.EQUAL, rows.get(0), row)).toList());
  }

  BoundExpression rows(Relation relation, List<BoundExpression> left, List<BoundExpression> right) {
    List<Comparison> pairs = pairs(Comparing.PLAIN, relation, left, right);
    if (relation == Relation.EQUAL || relation == Relation.UNEQUAL) {
      return chain(relation == Relation.EQUAL ? Form.AND : Form.OR, List.copyOf(pairs));
    }
    return new RowComparison(
        relation,
        pairs.stream().map(Comparison::comparer).toList(),
        Stream.concat(pairs.stream().map(Comparison::left), pairs.stream().map(Comparison::right))
            .toList());
  }

  /** A plain value is simply named twice, which lets an index serve both bounds. */
  BoundExpression between(BoundExpression value, BoundExpression low, BoundExpression high) {
    boolean plain = value.operands().isEmpty() && !Expressions.isVolatile(value);
    BoundExpression subject = plain ? value : new Subject(value.type());
    Comparison above = compare(Comparing.PLAIN, Relation.AT_LEAST, subject, low);
    Comparison below = compare(Comparing.PLAIN, Relation.AT_MOST, subject, high);
    return plain
        ? new Construct(Form.AND, BOOL, List.of(above, below))
        : new Construct(Form.BETWEEN, BOOL, List.of(value, above, below));
  }

  BoundExpression betweenEither(BoundExpression value, BoundExpression one, BoundExpression other) {
    checkRepeatable(List.of(value, one, other), 2);
    return chain(Form.OR, List.of(between(value, one, other), between(value, other, one)));
  }

  BoundExpression distinctRows(List<BoundExpression> left, List<BoundExpression> right) {
    return left.isEmpty() && right.isEmpty()
        ? Constant.of(BOOL, false)
        : chain(Form.OR, List.copyOf(pairs(Comparing.IS_DISTINCT, Relation.EQUAL, left, right)));
  }

  /** Fails if so many copies of some values would make too large a tree. */
  static void checkRepeatable(List<BoundExpression> values, int times) {
    long[] nodes = {0};
    values.forEach(value -> Expressions.forEach(value, part -> {
      if (++nodes[0] * times > MAX_REPEATED_NODES) {
        throw SqlError.TOO_COMPLEX.because(
            "a value is too large for how often it must be computed");
      }
    }));
  }

  private List<Comparison> pairs(
      Comparing form, Relation relation, List<BoundExpression> left, List<BoundExpression> right) {
    if (left.size() != right.size()) {
      throw SqlError.SYNTAX.because("the rows that are compared have different lengths");
    } else if (left.isEmpty()) {
      throw SqlError.NOT_SUPPORTED.because("comparing rows without fields is not supported");
    }
    return IntStream.range(0, left.size())
        .mapToObj(i -> compare(form, relation, left.get(i), right.get(i)))
        .toList();
  }

  /** The literals of {@code ROW(...)} take the types of the fields that they are compared with. */
  private BoundExpression besideRow(BoundExpression value, SqlType other) {
    if (!(value instanceof Construct row && row.form() == Form.ROW && other instanceof RowType type)
        || type.fields().size() != row.operands().size()
        || !Expressions.typesOf(row.operands()).contains(UNKNOWN)) {
      return value;
    }
    return new StructureBinder(catalog, coercer)
        .row(IntStream.range(0, type.fields().size())
            .mapToObj(
                i -> coercer.typedAs(row.operands().get(i), type.fields().get(i).type()))
            .toList());
  }

  private boolean convertsTo(SqlType from, SqlType to) {
    return from == UNKNOWN
        || catalog.conversion(from, to, SqlCast.Context.IMPLICIT).isPresent();
  }

  private Comparer comparer(Relation relation, SqlType left, SqlType right) {
    if (catalog.routines().comparison(relation.symbol(), left, right)
        instanceof Comparer comparer) {
      return comparer;
    }
    throw SqlError.UNKNOWN_FUNCTION.because(
        "this comparison of %s with %s needs an order".formatted(left, right));
  }

  private static BoundExpression chain(Form form, List<BoundExpression> conditions) {
    return conditions.size() == 1 ? conditions.get(0) : new Construct(form, BOOL, conditions);
  }
}
