package dev.belfry.sql.executor.definition;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.Column;
import dev.belfry.api.SequenceDefinition;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.Comments;
import dev.belfry.sql.catalog.Privilege;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.catalog.TableTrait;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.syntax.Identity;
import dev.belfry.sql.syntax.NewRelation;
import dev.belfry.sql.syntax.ObjectKind;
import dev.belfry.sql.syntax.PartitionSyntax;
import dev.belfry.sql.syntax.Statement.ColumnSpec;
import dev.belfry.sql.syntax.TableClauses;
import dev.belfry.sql.syntax.TableElements;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Creates one table. */
final class TableCreation {
  private final DefinitionContext context;
  private final WriteTransaction transaction;
  private final Relations relations;
  private final TableRules rules;
  private final NewRelation relation;
  private final List<Column<?>> columns = new ArrayList<>();

  /** What is left to do once the table exists. */
  private final List<Consumer<Table>> afterwards = new ArrayList<>();

  TableCreation(DefinitionContext context, NewRelation relation) {
    this.context = context;
    this.transaction = context.transaction();
    this.relations = new Relations(context);
    this.rules = new TableRules(context);
    this.relation = relation;
  }

  /** Nothing if there is such a table and the statement allows for that. */
  Optional<Table> create(List<Column<?>> plain) {
    columns.addAll(plain);
    return create(TableElements.empty(), TableClauses.NONE);
  }

  Optional<Table> create(TableElements elements, TableClauses clauses) {
    CatalogObject schema = relations.schemaFor(relation);
    String name = relation.name().name();
    if (!relations.create(relation, schema, () -> define(schema.name(), elements, clauses))) {
      return Optional.empty();
    }
    Supplier<Table> table = () -> transaction.table(Table.lookupName(schema.name(), name));
    markLifetime(transaction.oidOf(table.get()));
    afterwards.forEach(step -> step.accept(table.get()));
    rules.created(table.get(), elements);
    if (clauses.key() != null) {
      new Partitions(context).partition(table.get(), clauses.key());
    }
    PartitionSyntax.Of partitionOf = clauses.partitionOf();
    if (partitionOf != null) {
      new Partitions(context)
          .attach(context.table(partitionOf.parent()), table.get(), partitionOf.bound());
    }
    return Optional.of(table.get());
  }

  private void define(String schema, TableElements elements, TableClauses clauses) {
    if (clauses.partitionOf() != null) {
      Table parent =
          new Partitions(context).parent(context.table(clauses.partitionOf().parent()));
      include(parent, Set.of("defaults", "generated", "identity"), true);
    }
    List<ColumnSpec> own = elements.columns();
    for (int position = 0; position <= own.size(); position++) {
      for (TableClauses.Like like : clauses.likes()) {
        if (like.position() == position) {
          include(like);
        }
      }
      if (position < own.size()) {
        declare(own.get(position));
      }
    }
    Table.Builder builder = Table.builder(schema, relation.name().name()).columns(columns);
    builder.primaryKeyName(context.freeName(builder.build(), List.of(), "pkey"));
    rules.declareKey(builder, elements);
    transaction.create(builder.build());
  }

  private void declare(ColumnSpec spec) {
    Identity identity = spec.identity();
    columns.add(ColumnAlteration.withIdentity(rules.column(spec), identity));
    if (identity != null) {
      afterwards.add(table ->
          new SequenceDefinitions(context).configure(table, spec.name(), identity.options()));
    }
  }

  private void include(TableClauses.Like like) {
    CatalogObject source = relations
        .namespaces()
        .findRelation(like.source().schema(), like.source().name())
        .orElse(null);
    if (source != null && source.kind().equals(CatalogObject.TABLE)) {
      context.frame().actor().check(source, transaction, Privilege.SELECT);
      include(transaction.lockForWriting(relations.table(source.oid())), like.including(), false);
      return;
    }
    StatementCatalog catalog = context.catalog().anew();
    if (!(catalog.type(like.source().schema(), like.source().name()).orElse(null)
        instanceof RowType row)) {
      throw Relations.wrongKind(relations.relation(like.source()), ObjectKind.TABLE);
    }
    row.fields().forEach(field -> columns.add(field.type().column(field.name(), field.modifier())));
  }

  private void include(Table source, Set<String> including, boolean isParent) {
    long sourceOid = transaction.oidOf(source);
    for (Column<?> column : source.columns()) {
      boolean keepsDefault = including.contains(column.isIdentity() ? "identity" : "defaults");
      boolean sharesSequence = column.isSerial() && (isParent || !column.isIdentity());
      columns.add(keepsDefault && !sharesSequence ? column : column.withoutDefault());
      if (keepsDefault && column.isSerial()) {
        long sequence = transaction.sequenceOf(source, column).orElseThrow();
        afterwards.add(table -> {
          if (sharesSequence) {
            transaction.numberFrom(table, column, sequence);
          } else {
            copyOptions(sequence, transaction.sequenceOf(table, column).orElseThrow());
          }
        });
      }
      Comments.on(transaction, sourceOid, source.number(source.position(column)))
          .filter(text -> including.contains("comments"))
          .ifPresent(text -> afterwards.add(table -> Comments.set(
              transaction, transaction.oidOf(table), table.number(table.position(column)), text)));
    }
    afterwards.add(table -> new RuleCopier(context, source, table).include(including));
  }

  private void copyOptions(long from, long to) {
    SequenceDefinition own = transaction.sequence(to);
    SequenceDefinition copy = transaction
        .sequence(from)
        .named(own.schemaOid(), own.name())
        .ownedBy(own.tableOid(), own.columnNumber());
    transaction.restartSequence(to, copy, copy.start());
  }

  private void markLifetime(long oid) {
    switch (relation.lifetime()) {
      case UNLOGGED -> TableTrait.UNLOGGED.set(transaction, oid, true);
      case TRANSACTION -> TableTrait.DROPPED_AT_COMMIT.set(transaction, oid, true);
      case ROWS_OF_TRANSACTION -> TableTrait.EMPTIED_AT_COMMIT.set(transaction, oid, true);
      case PERMANENT, SESSION -> {}
    }
  }
}
