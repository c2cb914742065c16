package dev.belfry.sql.plpgsql;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Types.TEXT;

import dev.belfry.sql.spi.NestedSql.DeclaredType;
import dev.belfry.sql.spi.SqlRows;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.RowValue;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a value goes: a variable, or one of its fields. */
record Target(Variable variable, @Nullable String field) {
  boolean isRow() {
    return field == null && variable.isRow();
  }

  void assign(@Nullable Object value, SqlType type, Activation call) {
    if (field == null) {
      call.assign(variable, value, type);
      return;
    }
    RowType row = (RowType) call.typeOf(variable);
    if (row == Types.RECORD) {
      throw SqlError.WRONG_STATE.because(
          "record " + quote(variable.name()) + " has not been given a row yet");
    }
    int position = row.fields().stream().map(RowType.Field::name).toList().indexOf(field);
    if (position < 0) {
      throw SqlError.UNKNOWN_COLUMN.because(
          quote(variable.name()) + " has no field " + quote(field));
    }

    @Nullable
    Object[] values = call.get(variable) instanceof RowValue old
        ? old.values().toArray()
        : new Object[row.fields().size()];
    values[position] = call.sql.convert(value, type, DeclaredType.ofField(row, position));
    call.put(variable, row.valueOf(values));
  }

  /** Gives a row to one variable that is a row, or else its values to the targets in turn. */
  static void assignAll(List<Target> targets, RowValue row, Activation call) {
    if (targets.size() == 1 && targets.get(0).isRow()) {
      targets.get(0).assign(row, row.type(), call);
      return;
    }
    List<RowType.Field> columns = row.type().fields();
    for (int i = 0; i < targets.size(); i++) {
      boolean isGiven = i < columns.size();
      targets
          .get(i)
          .assign(isGiven ? row.get(i) : null, isGiven ? columns.get(i).type() : TEXT, call);
    }
  }

  /** The same with the next row of a result, or else with NULLs. Returns whether there was one. */
  static boolean assignNext(List<Target> targets, SqlRows rows, Activation call) {
    boolean hasRow = rows.next();
    assignAll(
        targets,
        hasRow
            ? rows.row()
            : rows.type().valueOf(new Object[rows.type().fields().size()]),
        call);
    return hasRow;
  }

  /** Gives a variable a copy of its value in which some part is new. */
  static void assignChanged(Variable variable, Site.Value changed, Activation call) {
    if (holdsRows(changed.type())) {
      checkNewParts(call.get(variable), changed.value(), call);
    }
    call.assign(variable, changed.value(), changed.type());
  }

  /** Has the domains of rows' fields check their values, unless those were there before. */
  @SuppressWarnings("ReferenceEquality") // a part that was only copied is the same object
  private static void checkNewParts(
      @Nullable Object old, @Nullable Object changed, Activation call) {
    if (changed instanceof RowValue row && old != changed) {
      for (int i = 0; i < row.type().fields().size(); i++) {
        Object before = old instanceof RowValue was && i < was.values().size() ? was.get(i) : null;
        DeclaredType field = DeclaredType.ofField(row.type(), i);
        if (field.domainOid() != 0 && before != row.get(i)) {
          var unused = call.sql.convert(row.get(i), field.type(), field);
        }
        if (holdsRows(field.type())) {
          checkNewParts(before, row.get(i), call);
        }
      }
    } else if (changed instanceof List<?> items && old != changed) {
      List<?> before = old instanceof List<?> was ? was : List.of();
      for (int i = 0; i < items.size(); i++) {
        checkNewParts(i < before.size() ? before.get(i) : null, items.get(i), call);
      }
    }
  }

  private static boolean holdsRows(SqlType type) {
    return type.element().orElse(type) instanceof RowType;
  }
}
