package dev.belfry.sql.aggregates;

import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Combines the values of one type by an associative operation. */
final class Fold {
  private final BinaryOperator<Object> operation;
  private @Nullable Object folded;

  Fold(BinaryOperator<Object> operation) {
    this.operation = operation;
  }

  public void add(Object value) {
    folded = folded == null ? value : operation.apply(folded, value);
  }

  public void merge(Fold other) {
    if (other.folded != null) {
      add(other.folded);
    }
  }

  public @Nullable Object result() {
    return folded;
  }
}
