package dev.belfry.sql.syntax;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An expression as it is written. Two terms are equal if they are written alike. */
public sealed interface Term {
  /** The terms directly inside this one. */
  default List<Term> parts() {
    return List.of();
  }

  /** A quoted string, or NULL: a value whose type its use decides. */
  record Text(@Nullable String value) implements Term {}

  /** A number, with its sign. */
  record Digits(String text) implements Term {}

  record Truth(boolean value) implements Term {}

  /** {@code $number}, from 1. */
  record Parameter(int number) implements Term {}

  record Name(@Nullable String table, String column) implements Term {}

  /** {@code *} or {@code table.*}. */
  record Star(@Nullable String table) implements Term {}

  record Default() implements Term {}

  record Cast(Term operand, TypeName type) implements Term {
    @Override
    public List<Term> parts() {
      return List.of(operand);
    }
  }

  /** A function's call. That of {@code count(*)} has no arguments. */
  record Call(String function, List<Term> parts, boolean distinct) implements Term {}

  /** An operator on two operands, or a sign on one. */
  record Operation(String operator, List<Term> parts) implements Term {}

  /** {@code left operator ANY (array)}, or with {@code ALL}. */
  record Quantified(String operator, boolean all, Term left, Term array) implements Term {
    @Override
    public List<Term> parts() {
      return List.of(left, array);
    }
  }

  /** A construct whose meaning follows from its form, as each form describes. */
  record Compound(Form form, List<Term> parts) implements Term {
    static Compound of(Form form, Term first, List<Term> rest) {
      return new Compound(form, Stream.concat(Stream.of(first), rest.stream()).toList());
    }

    static Compound of(Form form, Term... parts) {
      return new Compound(form, List.of(parts));
    }
  }

  enum Form {
    AND,
    OR,
    NOT,
    IS_NULL,
    IS_NOT_NULL,
    /** A condition, then the truth value that it is tested for. */
    IS_TRUTH,
    IS_DISTINCT,
    /** A value, its lower bound and its upper bound. */
    BETWEEN,
    /** A value, then the list. */
    IN,
    /** A text, a pattern and an escape character. */
    LIKE,
    ILIKE,
    ROW,
    ARRAY,
    /** Pairs of a condition and its result, then the result of ELSE. */
    CASE,
    /** A value, pairs of what it may equal and the result, then the result of ELSE. */
    CASE_OF
  }
}
