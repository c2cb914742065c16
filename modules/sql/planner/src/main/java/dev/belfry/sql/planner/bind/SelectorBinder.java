package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Types.ANYARRAY;
import static dev.belfry.sql.spi.type.Types.BOOL;
import static dev.belfry.sql.spi.type.Types.INT4;
import static dev.belfry.sql.spi.type.Types.VOID;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.Form;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlArray;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.Selector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Binds subscripts, slices and fields, for reading and for assigning.
 *
 * <p>A type other than an array takes subscripts if an extension has {@code belfry_subscript(value,
 * VARIADIC subscripts)} for it. Assignment calls {@code belfry_assign_subscript(value, part,
 * VARIADIC subscripts)}, or for a slice {@code belfry_assign_slice}, which give the changed value.
 */
record SelectorBinder(Binder binder) {
  private static final Constant LEFT_OUT = Constant.of(VOID, "");

  BoundExpression read(BoundExpression value, Selector selector, Scope scope) {
    if (selector instanceof Selector.FieldName field) {
      return StructureBinder.field(value, positionOf(field, value.type()));
    }
    Selector.Subscripts subscripts = (Selector.Subscripts) selector;
    SqlType element = value.type().element().orElse(null);
    List<BoundExpression> bounds = bounds(subscripts, element != null, scope);
    List<BoundExpression> operands = Expressions.concat(List.of(value), bounds);
    if (element == null) {
      return hook("belfry_subscript", operands);
    }
    return subscripts.isSlice()
        ? new Construct(Form.SLICE, value.type(), operands)
        : new Construct(Form.ELEMENT, element, operands);
  }

  /** A value with the part that a path picks replaced. {@code target} is for a message. */
  BoundExpression replace(
      BoundExpression whole,
      List<Selector> path,
      BoundExpression part,
      String target,
      Scope scope) {
    Selector first = path.get(0);
    BoundExpression old = read(whole, first, scope);
    BoundExpression fresh = path.size() > 1
        ? replace(old, path.subList(1, path.size()), part, target, scope)
        : binder.coercer.assign(part, old.type(), "a part of " + target);
    if (first instanceof Selector.FieldName field) {
      List<BoundExpression> fields =
          Expressions.map(StructureBinder.fieldsOf(whole), Range.Field::value);
      fields.set(positionOf(field, whole.type()), fresh);
      return binder.coercer.assign(binder.expressions.structures.row(fields), whole.type(), target);
    }
    Selector.Subscripts subscripts = (Selector.Subscripts) first;
    List<BoundExpression> bounds = bounds(subscripts, whole.type().element().isPresent(), scope);
    if (!subscripts.isSlice()) {
      return hook("belfry_assign_subscript", Expressions.concat(List.of(whole, fresh), bounds));
    }
    StructureBinder structures = binder.expressions.structures;
    return hook(
        "belfry_assign_slice",
        List.of(
            whole,
            fresh,
            structures.array(
                Expressions.map(bounds, one -> one.type() == VOID ? Constant.of(INT4, 0) : one)),
            structures.array(
                Expressions.map(bounds, one -> Constant.of(BOOL, one.type() != VOID)))));
  }

  /** The type of the part that a path picks. */
  static SqlType typeAt(SqlType whole, List<Selector> path) {
    SqlType type = whole;
    for (Selector step : path) {
      if (step instanceof Selector.FieldName field) {
        int position = positionOf(field, type);
        type = ((RowType) type).fields().get(position).type();
      } else if (!((Selector.Subscripts) step).isSlice()) {
        type = type.element().orElse(type);
      }
    }
    return type;
  }

  /** Among slices, {@code [n]} means {@code [1:n]}. */
  private List<BoundExpression> bounds(
      Selector.Subscripts subscripts, boolean ofArray, Scope scope) {
    if (!ofArray) {
      if (subscripts.isSlice()) {
        throw SqlError.TYPE_MISMATCH.because("only an array can be sliced");
      }
      return binder.expressions.bindAll(subscripts.parts(), scope);
    }
    SqlArray.checkDimensions(subscripts.all().size());
    List<BoundExpression> bounds = new ArrayList<>();
    for (Selector.Subscript one : subscripts.all()) {
      if (subscripts.isSlice()) {
        bounds.add(one.isSlice() ? bound(one.lower(), scope) : Constant.of(INT4, 1));
      }
      bounds.add(bound(one.upper(), scope));
    }
    return bounds;
  }

  private BoundExpression bound(@Nullable Expression written, Scope scope) {
    return written == null
        ? LEFT_OUT
        : binder.coercer.assign(binder.expressions.bind(written, scope), INT4, "a subscript");
  }

  private Call hook(String function, List<BoundExpression> arguments) {
    SqlType type = arguments.get(0).type();
    if (binder.catalog.routines().functions(null, function).stream()
        .map(routine -> routine.parameters().get(0))
        .noneMatch(
            taken -> taken == type || (taken == ANYARRAY && type.element().isPresent()))) {
      throw SqlError.TYPE_MISMATCH.because("a value of type " + type + " takes no subscripts");
    }
    return binder.coercer.call(
        binder.catalog.routines().function(function, Expressions.typesOf(arguments)), arguments);
  }

  private static int positionOf(Selector.FieldName field, SqlType type) {
    if (!(type instanceof RowType row)) {
      throw SqlError.WRONG_OBJECT_TYPE.because("a value of type %s is no row, so it has no field %s"
          .formatted(type, quote(field.name())));
    }
    int position = row.positionOf(field.name());
    if (position < 0) {
      throw SqlError.UNKNOWN_COLUMN.because(
          "type %s has no field %s".formatted(type, quote(field.name())));
    }
    return position;
  }
}
