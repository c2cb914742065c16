package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.Scan;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.catalog.TableTrait;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.spi.error.SqlError;
import java.util.ArrayList;
import java.util.List;

/** Does to a session's temporary objects what the end of a transaction, or DISCARD, asks for. */
public final class TemporaryTables {
  private final DefinitionContext context;
  private final CatalogObject schema;

  public TemporaryTables(CatalogObject schema, StatementCatalog catalog, Frame frame) {
    this.context = new DefinitionContext(frame.transaction(), catalog, frame);
    this.schema = schema;
  }

  public void dropAll() {
    new Removal(context, true).dropQuietly(List.of(schema));
  }

  /** Follows their ON COMMIT. */
  public void beforeCommit() {
    WriteTransaction transaction = context.transaction();
    List<CatalogObject> doomed = new ArrayList<>();
    for (CatalogObject member : transaction.dependants(schema.oid())) {
      if (TableTrait.DROPPED_AT_COMMIT.isOn(transaction, member.oid())) {
        doomed.add(member);
      } else if (TableTrait.EMPTIED_AT_COMMIT.isOn(transaction, member.oid())) {
        transaction.findTable(member.oid()).ifPresent(table -> empty(table, member.oid()));
      }
    }
    new Removal(context, true).dropQuietly(doomed);
  }

  /** No trigger fires, and a foreign key does not mind if its own table is emptied too. */
  private void empty(Table table, long oid) {
    WriteTransaction transaction = context.transaction();
    for (TableRule key : TableRule.referringTo(oid, transaction)) {
      if (!TableTrait.EMPTIED_AT_COMMIT.isOn(transaction, key.tableOid())) {
        throw SqlError.NOT_SUPPORTED.because("table " + quote(table.name())
            + " is emptied at each commit, but one that refers to it is not");
      }
    }
    if (!transaction.scan(Scan.of(table).limit(1)).toList().isEmpty()) {
      transaction.unchecked().truncate(table);
    }
  }
}
