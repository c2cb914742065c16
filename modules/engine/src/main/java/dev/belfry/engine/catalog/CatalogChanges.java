package dev.belfry.engine.catalog;

import dev.belfry.engine.catalog.CatalogChange.CreateDatabase;
import dev.belfry.engine.catalog.CatalogChange.DropChannel;
import dev.belfry.engine.catalog.CatalogChange.DropDatabase;
import dev.belfry.engine.catalog.CatalogChange.DropObject;
import dev.belfry.engine.catalog.CatalogChange.DropTable;
import dev.belfry.engine.catalog.CatalogChange.PutChannel;
import dev.belfry.engine.catalog.CatalogChange.PutObject;
import dev.belfry.engine.catalog.CatalogChange.PutTable;
import dev.belfry.storage.commit.Metadata;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** All that one commit does to the catalog. It has at most one step for a name. */
public record CatalogChanges(List<CatalogChange> steps) implements Metadata.Change {
  @Override
  public byte[] encode() {
    List<CatalogChange> drops = steps.stream()
        .filter(step -> step instanceof DropDatabase
            || step instanceof DropTable
            || step instanceof DropChannel
            || step instanceof DropObject)
        .toList();
    // A feed's dependency is filled in when the change is applied.
    return CatalogFormat.encodeChanges(drops, rows((databaseId, table) -> null));
  }

  /** The rows that it adds or replaces, as they stand in the catalog that follows it. */
  List<CatalogRow> rows(Catalog after) {
    return rows((databaseId, table) -> after.database(databaseId).tables().get(table));
  }

  private List<CatalogRow> rows(BiFunction<Long, String, @Nullable TableEntry> tables) {
    List<CatalogRow> rows = new ArrayList<>();
    for (CatalogChange step : steps) {
      if (step instanceof CreateDatabase create) {
        rows.addAll(ObjectRows.of(create));
      } else if (step instanceof PutTable put) {
        rows.addAll(ObjectRows.of(put.databaseId(), put.table()));
      } else if (step instanceof PutObject put) {
        rows.add(put.row());
      } else if (step instanceof PutChannel put) {
        long id = put.databaseId();
        rows.add(ObjectRows.of(id, put.channel(), table -> tables.apply(id, table)));
      }
    }
    return rows;
  }

  /** A group has one set of channels. */
  @Override
  public boolean commitsAlone() {
    return definesChannels();
  }

  /** Whether it creates, alters or drops a channel. */
  public boolean definesChannels() {
    return steps.stream()
        .anyMatch(step -> step instanceof PutChannel || step instanceof DropChannel);
  }
}
