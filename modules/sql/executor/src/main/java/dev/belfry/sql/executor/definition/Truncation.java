package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.SequenceDefinition;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.Partitioning;
import dev.belfry.sql.catalog.Privilege;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.executor.rules.StatementRules;
import dev.belfry.sql.spi.Notice;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.FromItem;
import dev.belfry.sql.syntax.ObjectKind;
import dev.belfry.sql.syntax.ObjectStatement;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;

/** Runs TRUNCATE. */
record Truncation(DefinitionContext context, ObjectStatement.Truncate statement) {

  void run() {
    Relations relations = new Relations(context);
    WriteTransaction transaction = context.transaction();
    List<Long> oids = new ArrayList<>();
    for (FromItem.TableName name : statement.tables()) {
      CatalogObject named = relations.checkKind(
          relations.relation(name.written(), Privilege.TRUNCATE), ObjectKind.TABLE);
      if (name.only() && Partitioning.of(transaction, named.oid()).isPresent()) {
        throw SqlError.WRONG_OBJECT_TYPE.because("partitioned table " + quote(named.name())
            + " has no rows of its own, so ONLY cannot be said");
      }
      oids.addAll(Partitioning.treeOf(transaction, named.oid()));
    }
    for (int i = 0; i < oids.size(); i++) {
      context
          .frame()
          .actor()
          .check(
              transaction.findObject(oids.get(i)).orElseThrow(), transaction, Privilege.TRUNCATE);
      Table table = transaction.lockForDefining(relations.table(oids.get(i)));
      Partitioning.partitionsOf(transaction, oids.get(i))
          .forEach(partition -> oids.add(partition.tableOid()));
      for (TableRule key : TableRule.referringTo(oids.get(i), transaction)) {
        if (!oids.contains(key.tableOid())) {
          addReferring(relations.table(key.tableOid()), table, oids);
        }
      }
    }
    for (long oid : new LinkedHashSet<>(oids)) {
      StatementRules.beforeTruncating(relations.table(oid), context.frame());
    }
    for (long oid : new LinkedHashSet<>(oids)) {
      transaction.unchecked().truncate(relations.table(oid));
      if (statement.restartsIdentity()) {
        for (CatalogObject owned : relations.sequencesOf(oid)) {
          SequenceDefinition sequence =
              transaction.sequence(relations.owned(owned).oid());
          transaction.restartSequence(owned.oid(), sequence, sequence.start());
        }
      }
    }
    StatementRules.finish(context.frame());
  }

  private void addReferring(Table referring, Table referred, List<Long> oids) {
    if (!statement.cascade()) {
      throw SqlError.NOT_SUPPORTED.because(
          "table %s cannot be truncated without table %s, whose foreign key refers to it"
              .formatted(quote(referred.name()), quote(referring.name())));
    }
    context.frame().notice(Notice.of("this also truncates table " + quote(referring.name())));
    oids.add(context.transaction().oidOf(referring));
  }
}
