package dev.belfry.sql.plpgsql;

import static dev.belfry.sql.spi.type.Types.BOOL;
import static dev.belfry.sql.spi.type.Types.INT4;
import static dev.belfry.sql.spi.type.Types.TEXT;
import static dev.belfry.sql.spi.type.Types.VOID;
import static java.time.ZoneOffset.UTC;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.NestedSql;
import dev.belfry.sql.spi.NestedSql.DeclaredType;
import dev.belfry.sql.spi.RoutineBody;
import dev.belfry.sql.spi.RoutineSource;
import dev.belfry.sql.spi.SqlVariables;
import dev.belfry.sql.spi.TriggerEvent;
import dev.belfry.sql.spi.type.SqlArray;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A compiled function, procedure or block. */
final class Program implements RoutineBody {
  final NestedSql sql;

  /** Null for the block of DO. */
  final @Nullable RoutineSource routine;

  /** By number. The parameters come first. */
  final List<Variable> variables = new ArrayList<>();

  final List<Variable> outputs = new ArrayList<>();
  final Variable found;
  SqlVariables.Conflict conflict = SqlVariables.Conflict.ERROR;

  private final List<Map.Entry<Variable, Function<TriggerEvent, @Nullable Object>>> ofTrigger =
      new ArrayList<>(0);
  private final Step body;

  Program(String code, @Nullable RoutineSource routine, NestedSql sql) {
    this.sql = sql;
    this.routine = routine;
    Namespace names = Namespace.outermost(routine == null ? "" : routine.name());
    for (int i = 0; routine != null && i < routine.parameters().size(); i++) {
      RoutineSource.Parameter parameter = routine.parameters().get(i);
      Variable variable = declare(parameter.name(), routine.declaredTypeOf(i), false, false, null);
      names = names.with("$" + variables.size(), variable).with(parameter.name(), variable);
      if (parameter.mode().isOutput()) {
        outputs.add(variable);
      }
    }
    if (routine != null && routine.isTrigger()) {
      names = withTriggerVariables(names, routine.result());
    } else if (routine != null && outputs.isEmpty() && routine.result() != VOID) {
      names = names.with("$0", declare("$0", routine.result()));
    }
    found = declare("found", BOOL);
    Parsing parsing = new Parsing(this, code, names.with("found", found));
    try {
      body = new BlockParser(parsing).program();
    } catch (BelfryException e) {
      throw e.within(
          "compilation of PL/pgSQL function %s near line %d".formatted(name(), parsing.in.line()));
    }
  }

  Variable declare(String name, SqlType type) {
    return declare(name, new DeclaredType(type, SqlType.NO_MODIFIER), false, false, null);
  }

  Variable declare(
      String name,
      DeclaredType type,
      boolean isConstant,
      boolean isNotNull,
      @Nullable BoundCursor cursor) {
    Variable variable = new Variable(variables.size(), name, type, isConstant, isNotNull, cursor);
    variables.add(variable);
    return variable;
  }

  String name() {
    return routine == null ? "inline_code_block" : routine.signature();
  }

  SqlType result() {
    return routine == null ? VOID : routine.result();
  }

  boolean returnsSet() {
    return routine != null && routine.returnsSet();
  }

  @Override
  public @Nullable Object call(
      CallContext context, @Nullable Object[] arguments, Consumer<@Nullable Object> rows) {
    try (Activation call = new Activation(this, context, arguments, rows)) {
      return call.withPlace(() -> {
        for (Map.Entry<Variable, Function<TriggerEvent, @Nullable Object>> special : ofTrigger) {
          call.put(special.getKey(), special.getValue().apply(context.trigger().orElseThrow()));
        }
        return finish(body.run(call), call);
      });
    }
  }

  private @Nullable Object finish(@Nullable Jump jump, Activation call) {
    if (returnsSet()) {
      return null;
    } else if (!outputs.isEmpty()) {
      return call.outputValue();
    } else if (jump == null && result() != VOID) {
      throw new BelfryException("2F005", "the function has reached its end without RETURN");
    }
    return result() == VOID ? "" : call.returned;
  }

  private Namespace withTriggerVariables(Namespace outer, SqlType row) {
    SqlType texts = TEXT.array().orElseThrow();
    special("new", row, TriggerEvent::newRow);
    special("old", row, TriggerEvent::oldRow);
    special("tg_name", Types.NAME, TriggerEvent::name);
    special("tg_when", TEXT, TriggerEvent::timing);
    special("tg_level", TEXT, event -> event.isForRow() ? "ROW" : "STATEMENT");
    special("tg_op", TEXT, TriggerEvent::operation);
    special(
        "tg_relid",
        Types.OID,
        event -> Types.OID.parse(Long.toString(event.tableOid()), TextContext.in(UTC)));
    special("tg_relname", Types.NAME, TriggerEvent::table);
    special("tg_table_name", Types.NAME, TriggerEvent::table);
    special("tg_table_schema", Types.NAME, TriggerEvent::schema);
    special("tg_nargs", INT4, event -> event.arguments().size());
    special(
        "tg_argv",
        texts,
        event -> event.arguments().isEmpty()
            ? null
            : SqlArray.of(event.arguments(), new int[] {event.arguments().size()}, new int[] {0}));
    Namespace names = outer;
    for (Map.Entry<Variable, ?> special : ofTrigger) {
      names = names.with(special.getKey().name(), special.getKey());
    }
    return names;
  }

  private void special(String name, SqlType type, Function<TriggerEvent, @Nullable Object> value) {
    ofTrigger.add(Map.entry(declare(name, type), value));
  }
}
