package dev.belfry.sql.pgcatalog.relation;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.CatalogObject;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.pgcatalog.model.ColumnEntry;
import dev.belfry.sql.pgcatalog.model.ConstraintEntry;
import dev.belfry.sql.pgcatalog.model.Description;
import dev.belfry.sql.pgcatalog.model.Entry;
import dev.belfry.sql.pgcatalog.model.IndexEntry;
import dev.belfry.sql.pgcatalog.model.Inventory;
import dev.belfry.sql.pgcatalog.model.Partitions;
import dev.belfry.sql.pgcatalog.model.RelationEntry;
import dev.belfry.sql.pgcatalog.model.RelationShape;
import dev.belfry.sql.pgcatalog.model.RoutineEntry;
import dev.belfry.sql.pgcatalog.model.SequenceEntry;
import dev.belfry.sql.pgcatalog.model.TypeEntry;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What each of a database's objects needs, from which {@code pg_dump} learns their order. */
final class DependencyRows {
  /** A row of a system relation, or one column of it. */
  record Address(String relation, long oid, int column) {
    static Address of(RelationEntry relation) {
      return new Address("pg_class", relation.oid(), 0);
    }

    static Address of(ColumnEntry column) {
      return new Address("pg_class", column.relation().oid(), column.number());
    }
  }

  /** {@code kind} is the letter of {@code deptype}. */
  record Dependency(Address dependant, Address needed, char kind) {}

  private final Inventory inventory;
  private final List<Dependency> found = new ArrayList<>();

  private DependencyRows(Inventory inventory) {
    this.inventory = inventory;
  }

  static Rows<Dependency> dependencies() {
    return Rows.<Dependency>of(20_000, inventory -> new DependencyRows(inventory).all())
        .with("classid", one -> RelationShape.oidOf(one.dependant.relation))
        .with("objid", one -> one.dependant.oid)
        .with("objsubid", one -> one.dependant.column)
        .with("refclassid", one -> RelationShape.oidOf(one.needed.relation))
        .with("refobjid", one -> one.needed.oid)
        .with("refobjsubid", one -> one.needed.column)
        .with("deptype", Dependency::kind);
  }

  private Stream<Dependency> all() {
    inventory
        .relations()
        .filter(one -> !StatementCatalog.SYSTEM_SCHEMAS.containsValue(one.schemaOid()))
        .forEach(this::relation);
    inventory.types().filter(type -> type.object() != null).forEach(this::type);
    inventory
        .routines()
        .filter(routine -> routine.schemaOid() != Inventory.SYSTEM_SCHEMA)
        .forEach(this::routine);
    inventory.constraints().forEach(this::constraint);
    add(
        new Address("pg_language", RoutineRows.oidOfLanguage(ExtensionRows.BUILT_IN), 0),
        new Address("pg_extension", Description.PLPGSQL_OID, 0),
        'e');
    return found.stream();
  }

  private void relation(RelationEntry relation) {
    Address self = Address.of(relation);
    if (relation instanceof IndexEntry index) {
      index(index);
      return;
    } else if (relation.kind() == 'c') {
      add(self, new Address("pg_type", relation.oid(), 0), 'i');
    } else {
      inSchema(self, relation);
    }
    if (relation instanceof SequenceEntry sequence) {
      sequence
          .owningColumn()
          .ifPresent(column -> add(self, Address.of(column), sequence.isOfIdentity() ? 'i' : 'a'));
    }
    for (ColumnEntry column : relation.columns()) {
      needsType(Address.of(column), column.type());
      if (column.hasExpression()) {
        Address expression = new Address("pg_attrdef", column.partOid(), 0);
        add(expression, Address.of(column), column.generation() == 0 ? 'a' : 'i');
        needs(expression, column.expressionNeeds());
      }
    }
    relation.query().ifPresent(query -> {
      Address rule = new Address("pg_rewrite", relation.oid(), 0);
      add(rule, self, 'i');
      needs(
          rule,
          query.dependencies().stream()
              .filter(oid -> oid != relation.oid() && oid != relation.schemaOid())
              .toList());
    });
    new Partitions(relation)
        .parentOid()
        .ifPresent(parent -> add(self, new Address("pg_class", parent, 0), 'a'));
    relation.triggers().forEach(trigger -> {
      Address address = new Address("pg_trigger", trigger.oid(), 0);
      add(address, self, 'a');
      needs(address, trigger.trigger().objects());
    });
  }

  private void index(IndexEntry index) {
    Address self = Address.of(index);
    new Partitions(index)
        .parentOid()
        .ifPresent(parent -> add(self, new Address("pg_class", parent, 0), 'P'));
    Optional<ConstraintEntry> served = index
        .table()
        .constraints()
        .filter(one -> one.isOneOf("pu") && one.indexOid() == index.oid())
        .findAny();
    served.ifPresentOrElse(
        constraint -> add(self, new Address("pg_constraint", constraint.oid(), 0), 'i'),
        () -> index.allColumns().stream()
            .distinct()
            .forEach(
                column -> add(self, new Address("pg_class", index.table().oid(), column), 'a')));
  }

  private void constraint(ConstraintEntry constraint) {
    Address self = new Address("pg_constraint", constraint.oid(), 0);
    String whole = constraint.table().isPresent() ? "pg_class" : "pg_type";
    (constraint.columns().isEmpty() ? List.of(0) : constraint.columns())
        .forEach(column -> add(self, new Address(whole, constraint.whole().oid(), column), 'a'));
    constraint
        .originalOid()
        .filter(any -> constraint.isOneOf("puf"))
        .ifPresent(original -> add(self, new Address("pg_constraint", original, 0), 'P'));
    constraint.rule().expressions().forEach(expression -> needs(self, expression.objects()));
    constraint.foreignKey().ifPresent(key -> {
      key.parentColumns()
          .forEach(column -> add(self, new Address("pg_class", key.parentOid(), column), 'n'));
      add(self, new Address("pg_class", key.parentIndexOid(), 0), 'n');
    });
  }

  private void type(TypeEntry type) {
    Address self = new Address("pg_type", type.oid(), 0);
    SqlType element = type.type().element().orElse(null);
    CatalogObject object = requireNonNull(type.object());
    if (element != null) {
      add(self, new Address("pg_type", element.oid(), 0), 'i');
    } else if (object.oid() != type.oid()) {
      add(self, new Address("pg_class", object.oid(), 0), 'i');
    } else {
      inSchema(self, type);
      needs(self, object.dependencies());
    }
  }

  private void routine(RoutineEntry routine) {
    Address self = new Address("pg_proc", routine.oid(), 0);
    inSchema(self, routine);
    routine.arguments().forEach(argument -> needsType(self, argument.type()));
    needsType(self, routine.routine().result());
    CatalogObject extension = routine.extension();
    if (extension != null) {
      add(self, new Address("pg_extension", extension.oid(), 0), 'e');
    }
  }

  private void inSchema(Address dependant, Entry entry) {
    add(dependant, new Address("pg_namespace", entry.schemaOid(), 0), 'n');
  }

  private void needsType(Address dependant, SqlType type) {
    if (type.definingObject() != 0) {
      add(dependant, new Address("pg_type", type.oid(), 0), 'n');
    }
  }

  private void needs(Address dependant, List<Long> oids) {
    for (long oid : oids) {
      inventory
          .transaction()
          .findObject(oid)
          .flatMap(Inventory::homeOf)
          .ifPresent(home -> add(dependant, new Address(home, oid, 0), 'n'));
    }
  }

  private void add(Address dependant, Address needed, char kind) {
    inventory.context().checkStatement();
    found.add(new Dependency(dependant, needed, kind));
  }
}
