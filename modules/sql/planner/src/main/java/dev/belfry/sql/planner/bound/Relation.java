package dev.belfry.sql.planner.bound;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Optional;

/** The six ways in which two values can be related. */
public enum Relation {
  EQUAL("="),
  UNEQUAL("<>"),
  BELOW("<"),
  AT_MOST("<="),
  ABOVE(">"),
  AT_LEAST(">=");

  private static final ImmutableMap<String, Relation> BY_SYMBOL =
      Maps.uniqueIndex(List.of(values()), Relation::symbol);

  private final String symbol;

  Relation(String symbol) {
    this.symbol = symbol;
  }

  public static Optional<Relation> withSymbol(String symbol) {
    return Optional.ofNullable(BY_SYMBOL.get(symbol));
  }

  public String symbol() {
    return symbol;
  }

  /** Whether it holds between values whose comparator gave this. */
  public boolean holdsFor(int sign) {
    return switch (this) {
      case EQUAL -> sign == 0;
      case UNEQUAL -> sign != 0;
      case BELOW -> sign < 0;
      case AT_MOST -> sign <= 0;
      case ABOVE -> sign > 0;
      case AT_LEAST -> sign >= 0;
    };
  }

  /** The one that holds exactly where this does not. */
  public Relation negated() {
    return switch (this) {
      case EQUAL -> UNEQUAL;
      case UNEQUAL -> EQUAL;
      case BELOW -> AT_LEAST;
      case AT_MOST -> ABOVE;
      case ABOVE -> AT_MOST;
      case AT_LEAST -> BELOW;
    };
  }

  /** The same with its operands swapped. */
  public Relation mirrored() {
    return switch (this) {
      case EQUAL, UNEQUAL -> this;
      case BELOW -> ABOVE;
      case AT_MOST -> AT_LEAST;
      case ABOVE -> BELOW;
      case AT_LEAST -> AT_MOST;
    };
  }
}
