package dev.belfry.console.api;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.Index;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Report;
import dev.belfry.api.SequenceDefinition;
import dev.belfry.api.Table;
import dev.belfry.console.http.Refusal;
import dev.belfry.sql.session.RuleSummary;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A database's trees. */
final class Indexes {
  private static final int MAX_TABLES = 200;

  private static final Set<String> OTHER_KINDS =
      Set.of(CatalogObject.SCHEMA, CatalogObject.VIEW, SequenceDefinition.KIND);

  private Indexes() {}

  static Object list(Call call) {
    String filter = call.optional("filter");
    return call.database().read(tx -> {
      List<Table> tables = tx.tables().stream()
          .filter(table -> table.qualifiedName().contains(filter))
          .toList();
      // A name can come back for another index, which has not been checked.
      Map<String, Long> oids = new HashMap<>();
      tx.objects().forEach(object -> oids.merge(object.name(), object.oid(), Math::max));
      List<Map<String, @Nullable Object>> trees = new ArrayList<>();
      List<Map<String, String>> rules = new ArrayList<>();
      for (Table table : tables.subList(0, Math.min(MAX_TABLES, tables.size()))) {
        for (RuleSummary rule : RuleSummary.of(table, tx)) {
          rules.add(Map.of(
              "table",
              table.qualifiedName(),
              "kind",
              rule.kind(),
              "name",
              rule.name(),
              "details",
              rule.details()));
        }
        for (Index index : tx.indexes(table)) {
          Report statistics = tx.statistics(index);
          Map<String, @Nullable Object> tree = new HashMap<>();
          statistics.columns().forEach(column -> tree.put(column, statistics.get(0, column)));
          tree.put("oid", oids.getOrDefault(index.name(), oids.get(table.name())));
          tree.put("table", table.qualifiedName());
          tree.put("schema", table.schema());
          tree.put("name", table.name());
          tree.put("primary", index.isPrimary());
          tree.put("unique", index.isUnique());
          tree.put(
              "keys",
              index.keys().stream()
                  .map(key -> key.column().name() + (key.isDescending() ? " desc" : ""))
                  .collect(Collectors.joining(", ")));
          trees.add(tree);
        }
      }
      return Map.of(
          "tables",
          tables.size(),
          "indexes",
          trees,
          "rules",
          rules,
          "objects",
          objects(tx, filter));
    });
  }

  /** The schemas, views and sequences. */
  private static List<Map<String, String>> objects(ReadTransaction tx, String filter) {
    return tx.objects().stream()
        .filter(object -> OTHER_KINDS.contains(object.kind()))
        .map(object -> Map.of(
            "kind", object.kind(),
            "name",
                tx.findObject(object.schemaOid())
                        .map(schema -> schema.name() + ".")
                        .orElse("")
                    + object.name(),
            "owner", object.owner()))
        .filter(row -> row.getOrDefault("name", "").contains(filter))
        .limit(MAX_TABLES)
        .toList();
  }

  static Object check(Call call) {
    String schema = call.optional("schema");
    String table = Table.lookupName(schema.isEmpty() ? Table.PUBLIC : schema, call.text("table"));
    String name = call.text("index");
    return call.database()
        .read(tx -> Map.of(
            "faults",
            tx.check(tx.indexes(tx.table(table)).stream()
                .filter(index -> index.name().equals(name))
                .findAny()
                .orElseThrow(() -> new Refusal(404, "There is no index \"" + name + "\".")))));
  }
}
