package dev.belfry.sql.executor.definition;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.Scan;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.catalog.TableTrait;
import dev.belfry.sql.executor.expression.Frame;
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
        transaction
            .findTable(member.oid())
            .filter(table -> !transaction.scan(Scan.of(table).limit(1)).toList().isEmpty())
            .ifPresent(transaction::truncate);
      }
    }
    new Removal(context, true).dropQuietly(doomed);
  }
}
