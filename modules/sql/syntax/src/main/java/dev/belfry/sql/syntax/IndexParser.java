package dev.belfry.sql.syntax;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.sql.spi.error.SqlError;
import java.util.List;
import java.util.Set;

/** Parses CREATE INDEX and REINDEX, each after its first word. */
final class IndexParser {
  private static final Set<String> METHODS = TokenStream.words("btree hash gin gist spgist brin");
  private static final Set<String> REINDEXED =
      TokenStream.words("index table schema database system");

  private final Grammar grammar;
  private final TokenStream in;

  IndexParser(Grammar grammar) {
    this.grammar = grammar;
    this.in = grammar.in;
  }

  Statement create() {
    boolean unique = in.accept("unique");
    in.expect("index");
    boolean isConcurrent = in.accept("concurrently");
    boolean ifAbsent = in.accept("if", "not", "exists");
    String name = ifAbsent || !in.at("on") ? in.name() : null;
    in.expect("on");
    boolean only = in.accept("only");
    QualifiedName table = QualifiedName.read(in);
    String method = in.accept("using") ? method() : "btree";
    List<IndexKey> keys = in.parenthesized(this::key);
    List<String> included = in.accept("include") ? in.parenthesized(in::name) : List.of();
    boolean nullsNotDistinct = new ConstraintParser(grammar).nullsNotDistinct();
    StorageOptions.skip(in);
    in.refuse(Set.of("tablespace"), "an index with");
    return Statement.Concurrently.ifSo(
        isConcurrent,
        new Statement.CreateIndex(
            name,
            ifAbsent,
            unique,
            table,
            only,
            method,
            keys,
            included,
            nullsNotDistinct,
            grammar.optional("where")));
  }

  Statement reindex() {
    if (in.at("(")) {
      in.parenthesized(() -> {
        in.refuse(Set.of("tablespace"), "REINDEX with");
        in.label();
        return in.at(",") || in.at(")") ? "" : in.take().value();
      });
    }
    if (!in.atOneOf(REINDEXED)) {
      throw in.unexpected();
    }
    String kind = in.take().value();
    return Statement.Concurrently.ifSo(
        in.accept("concurrently"),
        new Statement.Reindex(
            kind,
            in.atStatementEnd() && kind.matches("database|system")
                ? null
                : QualifiedName.read(in)));
  }

  private String method() {
    if (!in.atOneOf(METHODS)) {
      throw in.failure(
          SqlError.UNKNOWN_OBJECT, "there is no index method " + quote(in.peek().value()));
    }
    return in.take().value();
  }

  private IndexKey key() {
    Expression value = grammar.operands.operand();
    var unused = new TypeParser(in).skipCollation();
    String operatorClass =
        in.atName() && !in.at("nulls") ? QualifiedName.read(in).name() : null;
    if (operatorClass != null && in.at("(")) {
      throw in.unsupported("an operator class with options");
    }
    return new IndexKey(grammar.queries.order(value), operatorClass);
  }
}
