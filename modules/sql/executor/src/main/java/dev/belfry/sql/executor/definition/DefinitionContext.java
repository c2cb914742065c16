package dev.belfry.sql.executor.definition;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.Privilege;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bind.Binder;
import dev.belfry.sql.syntax.Names;
import dev.belfry.sql.syntax.QualifiedName;
import java.util.ArrayList;
import java.util.List;

/** What the parts of one statement that changes definitions share. */
record DefinitionContext(WriteTransaction transaction, StatementCatalog catalog, Frame frame) {
  /** One whose catalog has looked nothing up yet. */
  DefinitionContext anew() {
    return new DefinitionContext(transaction, catalog.anew(), frame);
  }

  Binder binder() {
    return new Binder(catalog, List.of(), frame, frame::reserve);
  }

  TypeDefinitions types() {
    return new TypeDefinitions(transaction, catalog, frame);
  }

  /** The table that a name stands for, as it is now. The user must own it. */
  Table table(QualifiedName name) {
    return new Relations(this).table(name);
  }

  /** The same for one that the user need not own, but must have a privilege on. */
  Table table(QualifiedName name, Privilege privilege) {
    Relations relations = new Relations(this);
    return relations.table(relations.relation(name, privilege));
  }

  /** PostgreSQL's name for an index, such as {@code orders_region_key}, numbered if it is taken. */
  String freeName(Table table, List<String> columns, String suffix) {
    String stem = table.name() + (columns.isEmpty() ? "" : "_") + String.join("_", columns);
    for (int number = 0; ; number++) {
      String ending = "_" + suffix + (number == 0 ? "" : number);
      String name = Names.truncated(ending + stem).substring(ending.length()) + ending;
      if (!new Relations(this).exists(table.schema(), name)
          && transaction.findIndex(Table.lookupName(table.schema(), name)).isEmpty()) {
        return name;
      }
    }
  }

  static boolean created(Runnable creation, boolean ifAbsent) {
    try {
      creation.run();
      return true;
    } catch (BelfryException e) {
      if (!ifAbsent || !e.code().equals(SqlState.DUPLICATE_TABLE)) {
        throw e;
      }
      return false;
    }
  }

  static List<Column<?>> columnsOf(Table table, List<String> names) {
    List<Column<?>> columns = new ArrayList<>();
    names.forEach(name -> columns.add(table.column(name)));
    return columns;
  }
}
