package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.type.Types.UNKNOWN;
import static dev.belfry.sql.spi.type.Types.VOID;

import dev.belfry.sql.planner.bound.BoundExpression.Parameter;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.List;

/** The types of a statement's parameters: as declared, or else as their first use implies. */
final class ParameterTypes {
  private final List<SqlType> types;

  ParameterTypes(List<SqlType> declared) {
    types = new ArrayList<>(declared);
  }

  Parameter reference(int index) {
    while (types.size() <= index) {
      types.add(UNKNOWN);
    }
    return new Parameter(index, types.get(index));
  }

  /** One that stands for a routine's variable. Those before it that are not used have no value. */
  Parameter declare(int index, SqlType type) {
    while (types.size() <= index) {
      types.add(VOID);
    }
    types.set(index, type);
    return reference(index);
  }

  /** The parameter with this type, unless another use has given it one meanwhile. */
  Parameter infer(int index, SqlType wanted) {
    if (types.get(index) == UNKNOWN) {
      types.set(index, wanted);
    }
    return reference(index);
  }

  List<SqlType> all() {
    int open = types.indexOf(UNKNOWN);
    if (open >= 0) {
      throw SqlError.UNDETERMINED_TYPE.because(
          "the type of parameter $" + (open + 1) + " cannot be told; give it a cast");
    }
    return List.copyOf(types);
  }
}
