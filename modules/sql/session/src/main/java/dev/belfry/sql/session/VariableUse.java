package dev.belfry.sql.session;

import static java.util.Objects.requireNonNull;

import dev.belfry.sql.spi.SqlVariables;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Notes what the binding of a statement has learnt of its variables, which its plan then relies on.
 */
final class VariableUse implements SqlVariables {
  private final List<Integer> numbers = new ArrayList<>();
  private final List<SqlType> types = new ArrayList<>();
  private final Map<Integer, @Nullable Object> values = new HashMap<>(0);
  private @Nullable SqlVariables source;

  VariableUse(SqlVariables source) {
    this.source = source;
  }

  /** Lets go of the variables, once the statement is bound. */
  void end() {
    source = null;
  }

  /** Their values, by number; null if the statement must be bound again. */
  @Nullable
  Object @Nullable [] read(SqlVariables variables, int count) {
    @Nullable Object[] read = new Object[count];
    for (int i = 0; i < numbers.size(); i++) {
      int number = numbers.get(i);
      if (!Conversions.isSame(variables.typeOf(number), types.get(i))) {
        return null;
      } else if (number < count) {
        read[number] = variables.valueOf(number);
      }
    }
    boolean hold = values.isEmpty()
        || values.entrySet().stream()
            .allMatch(one -> Objects.equals(variables.valueOf(one.getKey()), one.getValue()));
    return hold ? read : null;
  }

  @Override
  public int find(@Nullable String qualifier, String name) {
    return requireNonNull(source).find(qualifier, name);
  }

  @Override
  public SqlType typeOf(int variable) {
    SqlType type = requireNonNull(source).typeOf(variable);
    if (!numbers.contains(variable)) {
      numbers.add(variable);
      types.add(type);
    }
    return type;
  }

  @Override
  public @Nullable Object valueOf(int variable) {
    Object value = requireNonNull(source).valueOf(variable);
    values.put(variable, value);
    return value;
  }

  @Override
  public Conflict conflict() {
    return requireNonNull(source).conflict();
  }
}
