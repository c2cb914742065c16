package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Types.UNKNOWN;
import static dev.belfry.sql.spi.type.Types.VOID;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.catalog.RoutineDefinition;
import dev.belfry.sql.catalog.RoutineDefinition.Form;
import dev.belfry.sql.catalog.RoutineDefinition.Parameter;
import dev.belfry.sql.catalog.Signature;
import dev.belfry.sql.planner.bind.Binder;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import dev.belfry.sql.syntax.RoutineStatement;
import dev.belfry.sql.syntax.TypeReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Resolves and checks the parameters and the result that CREATE FUNCTION writes. */
record RoutineSignature(Binder binder) {
  /** As in PostgreSQL. */
  private static final int MAX_PARAMETERS = 100;

  /** A definition without options. */
  RoutineDefinition define(RoutineStatement.Create create) {
    boolean isProcedure = create.kind() == RoutineStatement.Kind.PROCEDURE;
    List<RoutineStatement.Parameter> written = create.parameters();
    if (written.stream().filter(one -> one.mode().isInput()).count() > MAX_PARAMETERS) {
      throw SqlError.TOO_MANY_ARGUMENTS.because(
          "a routine takes at most " + MAX_PARAMETERS + " arguments");
    }
    List<Parameter> parameters = new ArrayList<>();
    List<SqlType> inputs = new ArrayList<>();
    List<SqlType> outputs = new ArrayList<>();
    for (RoutineStatement.Parameter one : written) {
      SqlType type = binder.declaredType(one.type()).type();
      check(one, type, parameters, isProcedure);
      parameters.add(
          new Parameter(one.name(), one.mode(), one.isVariadic(), type.oid(), one.defaultValue()));
      if (one.mode().isInput()) {
        inputs.add(type);
      }
      if (one.mode().isOutput()) {
        outputs.add(type);
      }
    }
    SqlType result = resultOf(create, outputs);
    for (SqlType output : Expressions.concat(outputs, List.of(result))) {
      if (Signature.isPolymorphic(output)
          && inputs.stream().noneMatch(input -> Signature.decides(input, output))) {
        throw faulty("no parameter tells what " + output + " stands for");
      }
    }
    if (create.body().isStandard() && inputs.stream().anyMatch(Signature::isPolymorphic)) {
      throw faulty("a routine with polymorphic parameters needs its body in quotes");
    }
    if (result == Types.TRIGGER && !parameters.isEmpty()) {
      throw faulty("a trigger's function has no parameters; it gets its arguments in another way");
    }
    RoutineStatement.Result returns = create.result();
    Form form = isProcedure
        ? Form.PROCEDURE
        : returns == null || !returns.isSet()
            ? Form.VALUE
            : returns.type() == null ? Form.TABLE : Form.SET;
    return new RoutineDefinition(
        form,
        parameters,
        result.oid(),
        create.language(),
        create.body().code(),
        create.body().isStandard(),
        Map.of(),
        Map.of());
  }

  /** Fails if what has used the old one could not use the new. */
  static void checkReplaces(RoutineDefinition old, RoutineDefinition fresh) {
    if (old.isProcedure() != fresh.isProcedure()) {
      throw SqlError.WRONG_OBJECT_TYPE.because(
          "a function and a procedure cannot replace each other");
    }
    String change = null;
    if (old.resultOid() != fresh.resultOid()
        || old.returnsSet() != fresh.returnsSet()
        || !columnsOf(old).equals(columnsOf(fresh))) {
      change = "change what it returns";
    }
    for (int i = 0; i < old.inputs().size(); i++) {
      Parameter before = old.inputs().get(i);
      Parameter after = fresh.inputs().get(i);
      if (!before.name().isEmpty() && !before.name().equals(after.name())) {
        change = "rename its parameter " + quote(before.name());
      } else if (before.defaultValue() != null && after.defaultValue() == null) {
        change = "take a default away";
      }
    }
    if (change != null) {
      throw faulty("replacing a routine cannot " + change)
          .with(BelfryException.Field.HINT, "Drop it first.");
    }
  }

  private static List<String> columnsOf(RoutineDefinition routine) {
    return routine.resultOid() == Types.RECORD.oid()
        ? Expressions.map(routine.outputs(), one -> one.name() + " " + one.typeOid())
        : List.of();
  }

  private SqlType resultOf(RoutineStatement.Create create, List<SqlType> outputs) {
    if (create.kind() == RoutineStatement.Kind.PROCEDURE) {
      return outputs.isEmpty() ? VOID : Types.RECORD;
    }
    SqlType implied =
        outputs.isEmpty() ? null : outputs.size() == 1 ? outputs.get(0) : Types.RECORD;
    TypeReference written = create.result() == null ? null : create.result().type();
    SqlType result = written == null ? implied : binder.declaredType(written).type();
    if (result == null || (implied != null && implied != result)) {
      throw faulty(
          implied == null
              ? "a function needs RETURNS, or an OUT parameter"
              : "with these outputs, the function returns " + implied);
    }
    if (result == Types.ANY || result == UNKNOWN) {
      throw faulty("a function cannot return " + result);
    }
    return result;
  }

  private void check(
      RoutineStatement.Parameter one, SqlType type, List<Parameter> earlier, boolean isProcedure) {
    if (type == Types.ANY || type == UNKNOWN || type == Types.TRIGGER) {
      throw faulty("a parameter cannot be of type " + type);
    }
    if (one.isVariadic()
        && type.element().isEmpty()
        && type != Types.ANYARRAY
        && type != Types.ANYCOMPATIBLEARRAY) {
      throw faulty("a VARIADIC parameter must be an array");
    }
    boolean isPassed = isProcedure || one.mode().isInput();
    for (Parameter other : earlier) {
      boolean sameSide = (other.mode().isInput() && one.mode().isInput())
          || (other.mode().isOutput() && one.mode().isOutput());
      if (sameSide && !one.name().isEmpty() && other.name().equals(one.name())) {
        throw faulty("two parameters are named " + quote(one.name()));
      } else if (isPassed && other.isVariadic()) {
        throw faulty("a VARIADIC parameter must be the last that a call gives");
      } else if (isPassed && other.defaultValue() != null && one.defaultValue() == null) {
        throw faulty("the parameters after one with a default need defaults too");
      }
    }
    if (one.defaultValue() != null) {
      if (!one.mode().isInput()) {
        throw faulty("an output cannot have a default");
      }
      binder.checkDefault(one.defaultValue(), type);
    }
  }

  private static BelfryException faulty(String message) {
    return SqlError.BAD_FUNCTION_DEFINITION.because(message);
  }
}
