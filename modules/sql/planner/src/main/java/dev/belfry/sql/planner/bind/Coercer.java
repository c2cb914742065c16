package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Types.BOOL;
import static dev.belfry.sql.spi.type.Types.TEXT;
import static dev.belfry.sql.spi.type.Types.UNKNOWN;
import static dev.belfry.sql.spi.type.Types.VOID;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSet;
import dev.belfry.sql.catalog.CallShape;
import dev.belfry.sql.catalog.Catalog;
import dev.belfry.sql.catalog.Conversion;
import dev.belfry.sql.catalog.DomainType;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.catalog.Signature;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.planner.bound.BoundExpression.Cast;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.Form;
import dev.belfry.sql.planner.bound.BoundExpression.Parameter;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.SqlCast.Context;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.StoredType;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.spi.type.Types;
import dev.belfry.sql.syntax.TypeName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Gives expressions the types that their places want. A literal or parameter simply takes it. */
record Coercer(
    StatementCatalog catalog,
    ParameterTypes parameters,
    TextContext context,
    LongConsumer reserve) {
  /** PostgreSQL has these, so they are refused as unsupported unless an extension has them too. */
  private static final ImmutableSet<String> WELL_KNOWN = ImmutableSet.copyOf(
      ("box cidr circle daterange inet int4range int8range interval json jsonb line macaddr money"
              + " numrange path point polygon time timetz tsquery tsrange tstzrange tsvector xml")
          .split(" ", -1));

  /** For a place that checks no domain. */
  SqlType resolve(TypeName written) {
    SqlType type = declared(written);
    DomainType domain = DomainType.in(type).orElse(null);
    if (domain != null) {
      throw domain.unsupportedHere();
    }
    return type;
  }

  SqlType declared(TypeName written) {
    String name = written.name();
    SqlType type = catalog
        .type(written.schema(), name)
        .orElseThrow(() -> WELL_KNOWN.contains(name)
            ? SqlError.NOT_SUPPORTED.at(
                written.position(), "type " + Ascii.toUpperCase(name) + " is not supported")
            : SqlError.UNKNOWN_OBJECT.at(written.position(), "there is no type " + quote(name)));
    if (type.category() == SqlType.Category.PSEUDO && type != VOID) {
      throw SqlError.NOT_SUPPORTED.at(written.position(), "no value has type " + type);
    }
    return written.isArray() ? Signature.arrayOf(type) : type;
  }

  static int modifierOf(TypeName written, SqlType type) {
    return written.modifiers().isEmpty()
        ? DomainType.in(type).map(DomainType::baseModifier).orElse(SqlType.NO_MODIFIER)
        : type.modifier(written.modifiers());
  }

  /** An expression that is a result in itself, so that a bare literal is text. */
  BoundExpression typed(BoundExpression value) {
    return typedAs(value, TEXT);
  }

  /** The expression, with this type if it has none yet. */
  BoundExpression typedAs(BoundExpression value, SqlType type) {
    return value.type() == UNKNOWN ? implicit(value, type) : value;
  }

  BoundExpression implicit(BoundExpression value, SqlType to) {
    return convert(value, to, SqlType.NO_MODIFIER, Context.IMPLICIT)
        .orElseThrow(() ->
            SqlError.CANNOT_CAST.because("a value of type %s stands where one of type %s is needed"
                .formatted(value.type(), to)));
  }

  /** Converts as storing does, which may round. {@code target} is for the message. */
  BoundExpression assign(BoundExpression value, SqlType to, String target) {
    return convert(value, to, SqlType.NO_MODIFIER, Context.ASSIGNMENT)
        .orElseThrow(() -> SqlError.TYPE_MISMATCH.because(
            "%s is of type %s, but the value is of type %s".formatted(target, to, value.type())));
  }

  /** The same for a column, whose modifier may decide how a literal is read. */
  BoundExpression assign(BoundExpression value, Variable column) {
    if (value instanceof Constant literal
        && literal.type() == UNKNOWN
        && literal.value() instanceof String text
        && column.modifier() != SqlType.NO_MODIFIER) {
      return Constant.of(column.type(), parse(text, column.type(), column.modifier()));
    }
    return assign(value, column.type(), "column " + quote(column.name()));
  }

  BoundExpression explicit(BoundExpression value, SqlType to, int modifier) {
    return convert(value, to, modifier, Context.EXPLICIT)
        .orElseThrow(() -> SqlError.CANNOT_CAST.because(
            "type %s cannot be cast to %s".formatted(value.type(), to)));
  }

  BoundExpression condition(BoundExpression value, String construct) {
    return convert(value, BOOL, SqlType.NO_MODIFIER, Context.ASSIGNMENT)
        .orElseThrow(() ->
            SqlError.TYPE_MISMATCH.because(construct + " needs a boolean, not a " + value.type()));
  }

  /** The type that mixed values take. {@code construct} is for the message if there is none. */
  SqlType commonType(List<BoundExpression> values, String construct) {
    List<SqlType> types = Expressions.typesOf(values);
    return catalog
        .commonType(types)
        .orElseThrow(() -> SqlError.TYPE_MISMATCH.because(types.stream()
            .filter(type -> type != UNKNOWN)
            .distinct()
            .map(SqlType::toString)
            .collect(joining(" and ", construct + " cannot mix types ", ""))));
  }

  /** A routine applied to the arguments that it was chosen for. */
  Call call(Routine routine, List<BoundExpression> arguments) {
    return call(routine, arguments, CallShape.of(Expressions.typesOf(arguments)));
  }

  /** The same for arguments as a call writes them. The result has one for each parameter. */
  Call call(Routine routine, List<BoundExpression> written, CallShape shape) {
    boolean spreads = shape.spreadsOver(routine);
    List<BoundExpression> arguments =
        spreads ? new ArrayList<>(written) : arranged(routine, written, shape);
    Routine instance =
        catalog.routines().instantiate(routine, Expressions.typesOf(arguments), spreads);
    List<SqlType> types = instance.parameters();
    if (spreads && instance.convention().isVariadic()) {
      SqlType type = types.get(types.size() - 1);
      List<BoundExpression> items = arguments.subList(types.size() - 1, arguments.size());
      Construct array = new Construct(
          Form.ARRAY,
          type,
          items.stream()
              .map(item -> implicit(item, type.element().orElseThrow()))
              .toList());
      items.clear();
      arguments.add(array);
    }
    for (int i = 0; i < arguments.size(); i++) {
      arguments.set(i, implicit(arguments.get(i), types.get(i)));
    }
    return new Call(instance, instance.result(), arguments);
  }

  /** The arguments in the order of the parameters, with the defaults of those left out. */
  private static List<BoundExpression> arranged(
      Routine routine, List<BoundExpression> written, CallShape shape) {
    List<@Nullable String> defaults = routine.convention().defaults();
    BoundExpression[] arguments = new BoundExpression[routine.parameters().size()];
    for (int i = 0; i < defaults.size(); i++) {
      arguments[arguments.length - defaults.size() + i] = Constant.of(UNKNOWN, defaults.get(i));
    }
    int[] places = requireNonNull(shape.placesIn(routine));
    for (int i = 0; i < places.length; i++) {
      arguments[places[i]] = written.get(i);
    }
    return Arrays.asList(arguments);
  }

  private Optional<BoundExpression> convert(
      BoundExpression value, SqlType to, int modifier, Context place) {
    if (value instanceof Constant literal
        && literal.type() == UNKNOWN
        && to.namesObjects()
        && literal.value() instanceof String name) {
      var unused = read(name, to, modifier); // a bad name fails now
      return Optional.of(
          new Cast(Constant.of(TEXT, name), to, modifier, new Conversion.ByText(TEXT, to)));
    }
    if (value instanceof Construct row
        && row.form() == Form.ROW
        && row.type() != to
        && Catalog.isRecord(row.type())
        && to instanceof RowType type
        && to != Types.RECORD) {
      return convertFields(row.operands(), type, place);
    }
    if (value instanceof Constant literal && literal.type() == UNKNOWN) {
      return Optional.of(new Constant(
          to, modifier, literal.value() instanceof String text ? read(text, to, modifier) : null));
    }
    BoundExpression typed = value instanceof Parameter parameter && parameter.type() == UNKNOWN
        ? parameters.infer(parameter.index(), to)
        : value;
    if (typed.type() == to && (place != Context.EXPLICIT || typed.modifier() == modifier)) {
      return Optional.of(typed);
    }
    Optional<Conversion> conversion = catalog.conversion(typed.type(), to, place);
    if (conversion.isPresent()
        && to.element().isPresent()
        && typed instanceof Construct array
        && array.form() == Form.ARRAY) {
      List<BoundExpression> items = new ArrayList<>(array.operands());
      items.replaceAll(item -> convert(
              item, item.type().element().isPresent() ? to : to.element().get(), modifier, place)
          .orElseThrow());
      return Optional.of(new Construct(Form.ARRAY, to, items));
    }
    return conversion.map(how -> new Cast(typed, to, modifier, how));
  }

  /** Each value is converted by itself, so that a literal is read as its field's type. */
  private Optional<BoundExpression> convertFields(
      List<BoundExpression> values, RowType to, Context place) {
    List<RowType.Field> fields = to.fields();
    List<BoundExpression> converted = new ArrayList<>();
    for (int i = 0; i < values.size() && values.size() == fields.size(); i++) {
      convert(values.get(i), fields.get(i).type(), SqlType.NO_MODIFIER, place)
          .ifPresent(converted::add);
    }
    if (converted.size() != fields.size() || values.size() != fields.size()) {
      throw SqlError.CANNOT_CAST.because("the row does not suit the fields of type " + to);
    }
    if (fields.stream().allMatch(field -> field.modifier() == SqlType.NO_MODIFIER)) {
      return Optional.of(new Construct(Form.ROW, to, converted));
    }
    BoundExpression row = new StructureBinder(catalog, this).row(converted);
    return catalog
        .conversion(row.type(), to, place)
        .map(how -> new Cast(row, to, SqlType.NO_MODIFIER, how));
  }

  Object read(String text, SqlType type, int modifier) {
    Object value = parse(text, type, modifier);
    return modifier == SqlType.NO_MODIFIER ? value : type.fit(value, modifier);
  }

  /**
   * A value may be far larger than its text: an array's before it is read, and a numeric's after.
   */
  private Object parse(String text, SqlType type, int modifier) {
    long expected = !(type instanceof StoredType) ? type.heapBytesOfForm(text.length()) : 0;
    reserve.accept(expected);
    Object value = type.parse(text, modifier, context);
    reserve.accept(Math.max(0, type.heapBytes(value) - expected - 2L * text.length()));
    return value;
  }
}
