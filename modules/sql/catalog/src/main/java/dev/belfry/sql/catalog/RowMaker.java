package dev.belfry.sql.catalog;

import static java.util.Objects.requireNonNull;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.RowValue;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes one value of each row of a table function, for a call outside FROM. */
record RowMaker(RowType type, List<Routine.ResultField> columns) {
  /** A routine whose one column is a record of the other's columns. */
  static Routine wrap(Routine routine, RowType type) {
    Routine.Tabular table = (Routine.Tabular) routine.body();
    Method rowOf = Arrays.stream(RowMaker.class.getDeclaredMethods())
        .filter(method -> method.getName().equals("rowOf"))
        .findAny()
        .orElseThrow();
    JavaMethod maker = new JavaMethod(rowOf, new RowMaker(type, table.columns()), null);
    return new Routine(
        routine.name(),
        routine.parameters(),
        routine.convention(),
        type,
        routine.traits(),
        new Routine.Tabular(
            table.method(), List.of(new Routine.ResultField(routine.name(), type, maker))),
        routine.leases(),
        null);
  }

  RowValue rowOf(Object item, CallContext context) {
    @Nullable Object[] values = new Object[columns.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = requireNonNull(columns.get(i).accessor()).call(context, item, null);
    }
    return type.valueOf(values);
  }
}
