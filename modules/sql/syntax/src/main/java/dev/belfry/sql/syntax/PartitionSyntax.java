package dev.belfry.sql.syntax;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.base.Ascii;
import dev.belfry.sql.spi.error.SqlError;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The clauses that partition a table. */
public final class PartitionSyntax {
  /** How rows are dealt out. */
  public enum Strategy {
    LIST,
    RANGE,
    HASH
  }

  /** PARTITION BY. */
  public record Key(Strategy strategy, List<String> columns) {}

  /** PARTITION OF. */
  public record Of(QualifiedName parent, Bound bound) {}

  /**
   * FOR VALUES, or without a strategy DEFAULT.
   *
   * @param from a list's values, a range's lower bound, or a hash's modulus and remainder
   */
  public record Bound(@Nullable Strategy strategy, List<Expression> from, List<Expression> to) {}

  private PartitionSyntax() {}

  /** What follows PARTITION BY. */
  static Key key(TokenStream in) {
    String word = in.name();
    if (!word.matches("list|range|hash")) {
      throw in.failure(SqlError.BAD_PARAMETER, "there is no partitioning by " + quote(word));
    }
    return new Key(Strategy.valueOf(Ascii.toUpperCase(word)), in.parenthesized(() -> {
      if (!in.peek(1).is(",") && !in.peek(1).is(")")) {
        throw in.unsupported("a partition key other than plain columns");
      }
      return in.name();
    }));
  }

  static Bound bound(Grammar grammar) {
    TokenStream in = grammar.in;
    Supplier<List<Expression>> values = () -> in.parenthesized(grammar.expressions::expression);
    if (in.accept("default")) {
      return new Bound(null, List.of(), List.of());
    }
    in.expect("for", "values");
    if (in.accept("in")) {
      return new Bound(Strategy.LIST, values.get(), List.of());
    } else if (in.accept("from")) {
      List<Expression> from = values.get();
      in.expect("to");
      return new Bound(Strategy.RANGE, from, values.get());
    }
    in.expect("with");
    Map<String, Expression> numbers = new TreeMap<>();
    in.parenthesized(() -> numbers.put(in.name(), grammar.expressions.expression()));
    if (!numbers.keySet().equals(Set.of("modulus", "remainder"))) {
      throw in.failure(SqlError.SYNTAX, "a hash partition has a MODULUS and a REMAINDER");
    }
    return new Bound(Strategy.HASH, List.copyOf(numbers.values()), List.of());
  }
}
