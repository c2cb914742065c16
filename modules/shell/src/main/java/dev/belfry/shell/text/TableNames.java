package dev.belfry.shell.text;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Table;

/** Reads the names of tables and indexes, which may start with that of a schema. */
public final class TableNames {
  private TableNames() {}

  /**
   * What the engine finds a table or index by. A name with a dot is that of a schema and one in it,
   * if there is such a schema and {@code public} has nothing of the whole name.
   */
  public static String lookupName(ReadTransaction transaction, String name) {
    int dot = schemaEnd(transaction, name);
    return dot < 0 ? name : Table.lookupName(name.substring(0, dot), name.substring(dot + 1));
  }

  /** Starts a table of such a name. */
  public static Table.Builder newTable(ReadTransaction transaction, String name) {
    int dot = schemaEnd(transaction, name);
    return dot < 0
        ? Table.builder(name)
        : Table.builder(name.substring(0, dot), name.substring(dot + 1));
  }

  private static int schemaEnd(ReadTransaction transaction, String name) {
    int dot = name.indexOf('.');
    return dot < 1
            || transaction.findTable(name).isPresent()
            || transaction.findIndex(name).isPresent()
            || transaction
                .findObjects(CatalogObject.SCHEMA, CatalogObject.NO_SCHEMA, name.substring(0, dot))
                .isEmpty()
        ? -1
        : dot;
  }
}
