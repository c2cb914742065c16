package dev.belfry.engine.transaction;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.RuleEnforcer;
import dev.belfry.api.Table;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.engine.lock.LockMode;
import org.jspecify.annotations.Nullable;

/**
 * Tells which tables have {@linkplain RuleEnforcer rules}. A change to a rule redefines the tables
 * that it holds for. So it waits for their writers, and whatever rests on a definition sees it.
 */
public final class TablesWithRules {
  private final Workspace workspace;

  /**
   * The last answer, which holds while its table stays locked and the transaction defines nothing.
   */
  private @Nullable Table lastAsked;

  private @Nullable Object definedThen;
  private boolean lastAnswer;

  public TablesWithRules(Workspace workspace) {
    this.workspace = workspace;
  }

  /** Locks the table for writing. */
  @SuppressWarnings("ReferenceEquality") // only as a short cut
  public boolean contains(Table table) {
    Object defined = workspace.stage.pending().tables();
    if (table != lastAsked
        || defined != definedThen
        || !workspace.locker.holdsName(table.lookupName())) {
      lastAsked = null;
      long oid = workspace.lockTable(table.lookupName(), LockMode.SHARED).oid();
      try (View view = workspace.newest()) {
        lastAnswer = view.definitions()
            .objects()
            .hasDependant(oid, RuleEnforcer.KINDS, view.pending.objects());
      }
      lastAsked = table;
      definedThen = defined;
    }
    return lastAnswer;
  }

  /** Comes before any change to a defined object. */
  static void renew(CatalogObject object, Workspace workspace) {
    if (RuleEnforcer.KINDS.contains(object.kind())) {
      DefinitionWriter definitions = new DefinitionWriter(workspace);
      for (long oid : object.dependencies()) {
        ObjectReader.ofNewest(workspace).table(oid).ifPresent(found -> {
          TableEntry table = definitions.exclusive(found.table());
          definitions.redefine(table, table.belongingTo(table.schemaOid(), table.owner()));
        });
      }
    }
  }
}
