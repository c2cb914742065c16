package dev.belfry.sql.pgcatalog.model;

import dev.belfry.sql.catalog.PrintedSql;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.syntax.Deferral;
import dev.belfry.sql.syntax.ReferentialAction;
import java.util.List;
import java.util.Optional;

/** A constraint of a table or of a domain. */
public record ConstraintEntry(
    Inventory inventory, long oid, String name, Entry whole, RuleDefinition rule) implements Entry {
  static ConstraintEntry of(RelationEntry table, long oid, String name, RuleDefinition rule) {
    return new ConstraintEntry(table.inventory, oid, name, table, rule);
  }

  @Override
  public long schemaOid() {
    return whole.schemaOid();
  }

  /** The letter of {@code contype}. */
  public char kind() {
    if (rule instanceof RuleDefinition.Key key) {
      return key.isPrimary() ? 'p' : 'u';
    } else if (rule instanceof RuleDefinition.ForeignKey) {
      return 'f';
    } else if (rule instanceof RuleDefinition.Trigger) {
      return 't';
    }
    return rule instanceof RuleDefinition.NotNull ? 'n' : 'c';
  }

  public boolean isOneOf(String kinds) {
    return kinds.indexOf(kind()) >= 0;
  }

  public Optional<RelationEntry> table() {
    return whole instanceof RelationEntry table ? Optional.of(table) : Optional.empty();
  }

  /** The numbers of its table's columns. */
  public List<Integer> columns() {
    return table().isEmpty() || kind() == 't' ? List.of() : rule.columns();
  }

  public Optional<RuleDefinition.ForeignKey> foreignKey() {
    return rule instanceof RuleDefinition.ForeignKey key ? Optional.of(key) : Optional.empty();
  }

  public Optional<RelationEntry> parent() {
    return foreignKey().flatMap(key -> inventory.relation(key.parentOid()));
  }

  /** That of its own index, or of the one that it refers to; otherwise 0. */
  public long indexOid() {
    return rule instanceof RuleDefinition.Key key
        ? key.indexOid()
        : foreignKey().map(RuleDefinition.ForeignKey::parentIndexOid).orElse(0L);
  }

  public Optional<IndexEntry> index() {
    return inventory.relation(indexOid(), IndexEntry.class);
  }

  /**
   * In a partition, the OID of the constraint that it is a copy of; for a NOT NULL, that of the
   * table.
   */
  public Optional<Long> originalOid() {
    if (isOneOf("pu")) {
      return Partitions.originalOf(inventory, indexOid())
          .flatMap(index -> inventory.relation(index, IndexEntry.class))
          .flatMap(index -> index
              .table()
              .constraints()
              .filter(one -> one.isOneOf("pu") && one.indexOid() == index.oid())
              .findAny())
          .map(ConstraintEntry::oid);
    }
    return kind() == 'n'
        ? table().flatMap(table -> new Partitions(table).parentOid())
        : Partitions.originalOf(inventory, oid);
  }

  public boolean isValid() {
    return rule instanceof RuleDefinition.Check check
        ? check.isValid()
        : foreignKey().map(RuleDefinition.ForeignKey::isValid).orElse(true);
  }

  public boolean isDeferrable() {
    return rule.deferral().isDeferrable();
  }

  public boolean isDeferred() {
    return rule.deferral() == Deferral.INITIALLY_DEFERRED;
  }

  public Optional<PrintedSql> condition() {
    return rule instanceof RuleDefinition.Check check
        ? Optional.of(inventory.session().printExpression(check.condition(), whole.oid(), null))
        : Optional.empty();
  }

  /** What follows its name in the statement that would add it. */
  public String definition(boolean pretty) {
    String own = table().map(table -> table.columnList(columns())).orElse("");
    String body = switch (kind()) {
      case 'c' -> "CHECK (" + condition().orElseThrow().text(pretty) + ")";
      case 'n' -> ("NOT NULL " + own).strip();
      case 'f' -> "FOREIGN KEY (" + own + ")" + references(foreignKey().orElseThrow());
      case 't' -> "TRIGGER";
      default ->
        (kind() == 'p' ? "PRIMARY KEY " : "UNIQUE ")
            + (index().filter(IndexEntry::takesNullsForEqual).isPresent()
                ? "NULLS NOT DISTINCT "
                : "")
            + "(" + own + ")" + index().map(IndexEntry::include).orElse("");
    };
    return body
        + (isDeferrable() ? " DEFERRABLE" : "")
        + (isDeferred() ? " INITIALLY DEFERRED" : "")
        + (isValid() ? "" : " NOT VALID");
  }

  public static String words(ReferentialAction action) {
    return action.name().replace('_', ' ');
  }

  private String references(RuleDefinition.ForeignKey key) {
    return parent()
            .map(parent -> " REFERENCES " + parent.spelling() + "("
                + parent.columnList(key.parentColumns()) + ")")
            .orElse("")
        + (key.matchesFull() ? " MATCH FULL" : "")
        + (key.onUpdate() == ReferentialAction.NO_ACTION
            ? ""
            : " ON UPDATE " + words(key.onUpdate()))
        + (key.onDelete() == ReferentialAction.NO_ACTION
            ? ""
            : " ON DELETE " + words(key.onDelete()))
        + (key.cleared().isEmpty()
            ? ""
            : " (" + table().orElseThrow().columnList(key.cleared()) + ")");
  }
}
