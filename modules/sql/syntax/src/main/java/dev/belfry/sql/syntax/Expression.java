package dev.belfry.sql.syntax;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An expression as it is written. */
public sealed interface Expression {
  /** The expressions directly inside this one. */
  default List<Expression> parts() {
    return List.of();
  }

  /** A quoted string, or NULL: a value whose type its use decides. */
  record Text(@Nullable String value) implements Expression {}

  /** A number, with its sign. */
  record Digits(String text) implements Expression {}

  /** A bit string, whose digits follow a {@code b} or an {@code x}. */
  record Bits(String text) implements Expression {}

  record Truth(boolean value) implements Expression {}

  /** {@code $number}, from 1. */
  record Parameter(int number) implements Expression {}

  record Name(@Nullable String table, String column, int position) implements Expression {}

  /** {@code *} or {@code table.*}. */
  record Star(@Nullable String table) implements Expression {}

  /** The whole WHERE clause of a write to the row that a cursor is on. */
  record CurrentOf(String cursor) implements Expression {}

  record Default() implements Expression {}

  /** A variable of a routine, with the part that a path picks replaced by a value. */
  record Replacement(Name variable, List<Selector> path, Expression value) implements Expression {}

  /** A field, an element or a slice of a value. */
  record Selection(Expression operand, Selector selector, int position) implements Expression {
    @Override
    public List<Expression> parts() {
      return Stream.concat(Stream.of(operand), selector.parts().stream()).toList();
    }
  }

  /** {@code (row).*}. */
  record AllFields(Expression operand) implements Expression {
    @Override
    public List<Expression> parts() {
      return List.of(operand);
    }
  }

  /** A call's argument that is given by name, or marked VARIADIC. */
  record Argument(@Nullable String name, boolean isVariadic, Expression value)
      implements Expression {
    @Override
    public List<Expression> parts() {
      return List.of(value);
    }
  }

  /** A call in FROM that gives records, with the columns that they have. */
  record WithColumns(Expression call, List<String> names, List<TypeName> types)
      implements Expression {}

  record Cast(Expression operand, TypeName type) implements Expression {
    @Override
    public List<Expression> parts() {
      return List.of(operand);
    }
  }

  /** A function's call. */
  record Call(
      @Nullable String schema,
      String function,
      List<Expression> parts,
      CallClauses clauses,
      int position)
      implements Expression {
    static Call plain(String function, List<Expression> arguments, int position) {
      return new Call(null, function, arguments, CallClauses.NONE, position);
    }
  }

  /**
   * What only a call of an aggregate or a window function has.
   *
   * @param star that of {@code count(*)}, which has no arguments
   * @param withinGroup whether the order is that of WITHIN GROUP
   */
  record CallClauses(
      boolean distinct,
      boolean star,
      List<Query.Order> orderBy,
      boolean withinGroup,
      @Nullable Expression filter,
      @Nullable WindowClause over) {
    public static final CallClauses NONE =
        new CallClauses(false, false, List.of(), false, null, null);
  }

  /** A query in parentheses, which stands for its one row. */
  record Subquery(Query query, int position) implements Expression {}

  record Exists(Query query) implements Expression {}

  /** {@code ARRAY(query)}. */
  record ArrayOfQuery(Query query) implements Expression {}

  /** An operator on two operands, or before one. LIKE is {@code ~~}, and ILIKE {@code ~~*}. */
  record Operation(String operator, List<Expression> parts, int position) implements Expression {}

  /** {@code left operator ANY (array)}, or with {@code ALL}. The array may be a subquery. */
  record Quantified(String operator, boolean all, Expression left, Expression array)
      implements Expression {
    @Override
    public List<Expression> parts() {
      return List.of(left, array);
    }
  }

  /** A construct whose meaning follows from its form, as each form describes. */
  record Compound(Form form, List<Expression> parts) implements Expression {
    static Compound of(Form form, Expression first, List<Expression> rest) {
      return new Compound(form, Stream.concat(Stream.of(first), rest.stream()).toList());
    }

    static Compound of(Form form, Expression... parts) {
      return new Compound(form, List.of(parts));
    }
  }

  enum Form {
    AND,
    OR,
    NOT,
    IS_NULL,
    IS_NOT_NULL,
    /** A condition, then the truth value or NULL that it is tested for. */
    IS_TRUTH,
    IS_DISTINCT,
    /** A value, its lower bound and its upper bound. */
    BETWEEN,
    /** The same, with the bounds in either order. */
    BETWEEN_SYMMETRIC,
    /** A value, then the list. */
    IN,
    COALESCE,
    NULLIF,
    GREATEST,
    LEAST,
    GROUPING,
    ROW,
    ARRAY,
    /** Pairs of a condition and its result, then the result of ELSE. */
    CASE,
    /** A value, pairs of what it may equal and the result, then the result of ELSE. */
    CASE_OF
  }
}
