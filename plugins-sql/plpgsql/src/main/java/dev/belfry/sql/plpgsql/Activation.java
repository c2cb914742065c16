package dev.belfry.sql.plpgsql;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.belfry.api.BelfryException;
import dev.belfry.api.BelfryException.Field;
import dev.belfry.api.Reservation;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.NestedSql;
import dev.belfry.sql.spi.NestedSql.DeclaredType;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.RowValue;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One call of a program: its variables' values, and where it stands. */
final class Activation implements AutoCloseable {
  /** Variables that hold less need no reservation. */
  private static final long UNRESERVED_BYTES = 16 << 10;

  final Program program;
  final CallContext context;
  final NestedSql sql;
  final Consumer<@Nullable Object> rows;

  /** The statement that is running. */
  int line;

  String activity = "";
  long rowCount;

  @Nullable
  Object returned;

  /** The failure whose handler is running. */
  @Nullable
  BelfryException handled;

  private final @Nullable Object[] values;
  private final long[] sizes;
  private long heldBytes;
  private @Nullable Reservation memory;

  Activation(
      Program program,
      CallContext context,
      @Nullable Object[] arguments,
      Consumer<@Nullable Object> rows) {
    this.program = program;
    this.context = context;
    this.sql = program.sql;
    this.rows = rows;
    this.values = Arrays.copyOf(arguments, program.variables.size());
    this.sizes = new long[values.length];
    values[program.found.number()] = false;
    sql.describeCaller(this::place);
  }

  /** Does work whose failure then names this function and its line. */
  @Nullable
  Object withPlace(Supplier<@Nullable Object> work) {
    try {
      return work.get();
    } catch (BelfryException e) {
      throw e.within(place());
    }
  }

  String place() {
    return "PL/pgSQL function " + program.name()
        + (line == 0 ? "" : " line " + line + " " + activity);
  }

  @Nullable
  Object get(Variable variable) {
    return values[variable.number()];
  }

  /** A record has the type of the row that it was last given. */
  SqlType typeOf(Variable variable) {
    return variable.type() == Types.RECORD && get(variable) instanceof RowValue row
        ? row.type()
        : variable.type();
  }

  void assign(Variable variable, @Nullable Object value, SqlType type) {
    Object converted = sql.convert(value, type, variable.declared());
    if (converted == null && variable.isNotNull()) {
      throw SqlError.NULL_NOT_ALLOWED.because(
          "variable " + quote(variable.name()) + " is NOT NULL");
    }
    put(variable, converted);
  }

  /** The value has the variable's type. */
  void put(Variable variable, @Nullable Object value) {
    int number = variable.number();
    values[number] = value;
    long bytes = value == null ? 0 : typeOf(variable).heapBytes(value);
    heldBytes += bytes - sizes[number];
    sizes[number] = bytes;
    if (memory != null || heldBytes > UNRESERVED_BYTES) {
      memory = memory == null ? context.session().reserve("the variables of a function") : memory;
      memory.resize(heldBytes);
    }
  }

  void setFound(boolean found) {
    values[program.found.number()] = found;
  }

  /** The one output, or a row of them all. A procedure always gives a row. */
  @Nullable
  Object outputValue() {
    List<Variable> outputs = program.outputs;
    return outputs.size() == 1 && !requireNonNull(program.routine).isProcedure()
        ? get(outputs.get(0))
        : ((RowType) program.result()).valueOf(outputs.stream().map(this::get).toArray());
  }

  /** A value as the routine gives it. */
  @Nullable
  Object asResult(@Nullable Object value, SqlType type) {
    SqlType result = program.result();
    if (result instanceof RowType wanted && value != null) {
      if (!(value instanceof RowValue row)) {
        throw SqlError.TYPE_MISMATCH.because("the function returns a row, not a " + type);
      }
      checkShape(row.type(), wanted);
    }
    return sql.convert(value, type, new DeclaredType(result, SqlType.NO_MODIFIER));
  }

  /** Unlike a variable, a result takes no row of other types. */
  static void checkShape(RowType given, RowType wanted) {
    if (wanted != Types.RECORD && !oidsOf(given).equals(oidsOf(wanted))) {
      throw SqlError.TYPE_MISMATCH
          .because("the rows do not have the columns that the function returns")
          .with(
              Field.DETAIL, "They have " + typesOf(given) + " instead of " + typesOf(wanted) + ".");
    }
  }

  @Override
  public void close() {
    if (memory != null) {
      memory.close();
    }
  }

  private static List<Integer> oidsOf(RowType row) {
    return row.fields().stream().map(field -> field.type().oid()).toList();
  }

  private static String typesOf(RowType row) {
    return row.fields().stream()
        .map(field -> field.type().toString())
        .collect(joining(", ", "(", ")"));
  }
}
