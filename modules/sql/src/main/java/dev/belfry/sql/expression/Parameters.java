package dev.belfry.sql.expression;

import dev.belfry.sql.error.Failure;
import dev.belfry.sql.type.SqlType;
import java.util.ArrayList;
import java.util.List;

/** The types of a statement's parameters: as declared, or else as their first use implies. */
public final class Parameters {
  private final List<SqlType> types;

  public Parameters(List<SqlType> declared) {
    types = new ArrayList<>(declared);
  }

  /** The types, once the whole statement is bound. */
  public List<SqlType> types() {
    for (int index = 0; index < types.size(); index++) {
      if (types.get(index) == SqlType.UNKNOWN) {
        throw Failure.UNDETERMINED_TYPE.because(
            "the type of parameter $" + (index + 1) + " cannot be told; give it a cast");
      }
    }
    return List.copyOf(types);
  }

  Expr reference(int number) {
    int index = number - 1;
    while (types.size() <= index) {
      types.add(SqlType.UNKNOWN);
    }
    return types.get(index) != SqlType.UNKNOWN
        ? typed(index)
        : Expr.untyped(wanted -> {
          if (types.get(index) == SqlType.UNKNOWN) {
            types.set(index, wanted);
          }
          return Casts.implicit(typed(index), wanted);
        });
  }

  private Expr typed(int index) {
    return Expr.of(types.get(index), List.of(), frame -> frame.parameters[index]);
  }
}
