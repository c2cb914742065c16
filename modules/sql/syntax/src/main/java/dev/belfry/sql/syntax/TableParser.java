package dev.belfry.sql.syntax;

import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.NewRelation.Lifetime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Parses CREATE TABLE, after those words. */
record TableParser(Grammar grammar, TokenStream in) {
  TableParser(Grammar grammar) {
    this(grammar, grammar.in);
  }

  Statement create(Lifetime lifetime) {
    NewRelation relation = NewRelation.read(in, lifetime);
    in.refuse(Set.of("of"), "CREATE TABLE");
    TableElements elements = TableElements.empty();
    List<TableClauses.Like> likes = new ArrayList<>();
    PartitionSyntax.Of partitionOf = null;
    if (in.accept("partition", "of")) {
      QualifiedName parent = QualifiedName.read(in);
      if (in.at("(")) {
        partitionElements(elements);
      }
      partitionOf = new PartitionSyntax.Of(parent, PartitionSyntax.bound(grammar));
    } else if (grammar.tablesAs.isAhead()) {
      List<String> names = in.optionalNames();
      return grammar.tablesAs.create(storage(relation), names);
    } else if (!in.accept("(", ")")) {
      in.parenthesized(() -> element(elements, likes));
    }
    in.refuse(Set.of("inherits"), "CREATE TABLE with");
    PartitionSyntax.Key key = in.accept("partition", "by") ? PartitionSyntax.key(in) : null;
    return new Statement.CreateTable(
        storage(relation), elements, new TableClauses(likes, partitionOf, key));
  }

  /** The clauses that say how and how long a table is kept. */
  NewRelation storage(NewRelation relation) {
    if (in.at("using") && !in.accept("using", "heap")) {
      throw in.unsupported("a table's access method other than heap");
    }
    if (!in.accept("without", "oids") && in.at("with", "(")) {
      StorageOptions.skip(in);
    }
    NewRelation lasting = in.accept("on", "commit") ? onCommit(relation) : relation;
    if (in.at("tablespace") && !in.accept("tablespace", "pg_default")) {
      throw in.unsupported("a tablespace");
    }
    return lasting;
  }

  private NewRelation onCommit(NewRelation relation) {
    if (!relation.lifetime().isTemporary() && !"pg_temp".equals(relation.name().schema())) {
      throw in.failure(SqlError.BAD_DEFINITION, "ON COMMIT is only for a temporary table");
    } else if (in.accept("drop")) {
      return relation.lasting(Lifetime.TRANSACTION);
    } else if (in.accept("delete", "rows")) {
      return relation.lasting(Lifetime.ROWS_OF_TRANSACTION);
    }
    in.expect("preserve", "rows");
    return relation;
  }

  private void partitionElements(TableElements elements) {
    in.parenthesized(() -> {
      if (!new ConstraintParser(grammar).startsAt(0)) {
        throw in.unsupported("a column's options in PARTITION OF");
      }
      new ElementParser(grammar).element(elements);
      return elements;
    });
  }

  private TableElements element(TableElements elements, List<TableClauses.Like> likes) {
    if (!in.accept("like")) {
      new ElementParser(grammar).element(elements);
      return elements;
    }
    QualifiedName source = QualifiedName.read(in);
    Set<String> including = new HashSet<>();
    while (in.at("including") || in.at("excluding")) {
      boolean includes = in.take().is("including");
      if (!in.at("all") && !in.atOneOf(TableClauses.ALL)) {
        throw in.unexpected();
      }
      Set<String> named = in.accept("all") ? TableClauses.ALL : Set.of(in.label());
      if (includes) {
        including.addAll(named);
      } else {
        including.removeAll(named);
      }
    }
    likes.add(new TableClauses.Like(elements.columns().size(), source, including));
    return elements;
  }
}
