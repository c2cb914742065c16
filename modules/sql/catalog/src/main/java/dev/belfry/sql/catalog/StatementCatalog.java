package dev.belfry.sql.catalog;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.Column;
import dev.belfry.api.CustomType;
import dev.belfry.api.Index;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.RuleEnforcer;
import dev.belfry.api.Table;
import dev.belfry.sql.spi.Language;
import dev.belfry.sql.spi.SqlCast;
import dev.belfry.sql.spi.SystemRelation;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import dev.belfry.sql.syntax.TriggerTiming;
import dev.belfry.sql.syntax.WriteKind;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Looks up one statement's names, in one edition of the extensions and in its transaction's tables,
 * and notes what it hands out. The caller holds the edition's leases meanwhile.
 */
public final class StatementCatalog {
  /** The kind of the object that CREATE EXTENSION makes. */
  public static final String EXTENSION = "extension";

  /** The schema of everything that bundles bring. It is searched first. */
  public static final String SYSTEM_SCHEMA = "pg_catalog";

  public static final String INFORMATION_SCHEMA = "information_schema";

  /** The schemas that hold only what bundles bring, with their OIDs. */
  public static final com.google.common.collect.ImmutableBiMap<String, Long> SYSTEM_SCHEMAS =
      com.google.common.collect.ImmutableBiMap.of(SYSTEM_SCHEMA, 11L, INFORMATION_SCHEMA, 13_000L);

  private final ExtensionLease extensions;
  private final Supplier<? extends ReadTransaction> transaction;
  private final DefinedTypes definedTypes = new DefinedTypes(this);
  private final Uses uses;
  private final RoutineLookup routines;

  /** Types are compared by identity, so each anonymous row's is made once. */
  private final Map<List<RowType.Field>, RowType> records = new HashMap<>(0);

  private final Map<Integer, SqlType> absent = new HashMap<>(0);

  private final Supplier<SearchPath> paths;
  private @Nullable Namespaces namespaces;
  private @Nullable FixedNames fixedNames;
  private @Nullable Actor owner;

  public StatementCatalog(
      ExtensionLease extensions,
      Supplier<? extends ReadTransaction> transaction,
      Supplier<SearchPath> paths) {
    this.paths = paths;
    this.extensions = extensions;
    this.uses = new Uses(extensions);
    this.routines = new RoutineLookup(this, uses);
    this.transaction = transaction;
  }

  public Dependencies dependencies() {
    if (namespaces == null) {
      return uses.dependencies(extensions.edition(), () -> true);
    }
    SearchPath used = namespaces.path();
    Supplier<SearchPath> current = paths; // so that a plan does not keep this catalog
    return uses.dependencies(extensions.edition(), () -> used.equals(current.get()));
  }

  /** Another that has looked nothing up yet, for a statement that has changed definitions. */
  public StatementCatalog anew() {
    return new StatementCatalog(extensions, transaction, paths);
  }

  /** The same, with another search path. */
  public StatementCatalog on(UnaryOperator<SearchPath> change) {
    return new StatementCatalog(extensions, transaction, () -> change.apply(paths.get()));
  }

  /** For what a plan need not watch, since it changes only with a table that the plan reads. */
  public ReadTransaction reader() {
    return transaction.get();
  }

  public RoutineLookup routines() {
    return routines;
  }

  public Namespaces namespaces() {
    if (namespaces == null) {
      namespaces = new Namespaces(this, paths.get());
    }
    return namespaces;
  }

  /** Does some work in which names mean what they meant to a stored text. */
  public <T> T within(FixedNames names, Supplier<T> work) {
    Namespaces outerNamespaces = namespaces;
    FixedNames outerNames = fixedNames;
    namespaces = new Namespaces(this, names.path());
    fixedNames = names;
    try {
      return work.get();
    } finally {
      namespaces = outerNamespaces;
      fixedNames = outerNames;
    }
  }

  /** Whose rights on relations count here: the session's, or in a view those of its owner. */
  public Actor actor() {
    var unused = namespaces(); // so that the plan follows the path, which holds the session's actor
    return owner != null ? owner : paths.get().actor();
  }

  /** Does some work with another's rights on relations, or for null with the session's. */
  public <T> T as(@Nullable Actor actor, Supplier<T> work) {
    Actor outer = owner;
    owner = actor;
    try {
      return work.get();
    } finally {
      owner = outer;
    }
  }

  /** Whether an actor has a privilege. A plan holds while that stays so. */
  public boolean allows(Actor actor, CatalogObject object, Privilege privilege) {
    if (actor.isSuperuser()) {
      return true;
    }
    var unused = watch(object.kind(), object.schemaOid(), object.name());
    unused = watch(Acl.KIND, Acl.placeOf(object), Long.toString(object.oid()));
    return actor.may(privilege, object, transaction.get());
  }

  public void require(Actor actor, CatalogObject object, Privilege privilege) {
    if (!allows(actor, object, privilege)) {
      throw Actor.denied(
          object.kind().equals(RoutineDefinition.KIND) ? "function" : object.kind(), object.name());
    }
    if (!actor.isSuperuser() && object.kind().equals(CatalogObject.TABLE)) {
      Stream.of(TableTrait.ROW_SECURITY, TableTrait.FORCED_ROW_SECURITY)
          .forEach(trait -> watch(TableTrait.KIND, object.oid(), trait.name()));
      if (actor.needsPolicy(object, transaction.get())) {
        throw SqlError.NOT_SUPPORTED.because("table " + quote(object.name())
            + " has row-level security, whose policies are not supported");
      }
    }
  }

  /** A view's functions are called with the rights of whoever reads it. */
  public void requireExecute(StoredRoutine routine) {
    require(as(null, this::actor), routine.object(), Privilege.EXECUTE);
  }

  /** Those of the innermost {@link #within}. */
  public @Nullable FixedNames fixedNames() {
    return fixedNames;
  }

  /** Whether a routine handed out so far may call the transaction. */
  public boolean routinesUseTransaction() {
    return uses.usesTransaction;
  }

  /** Whether one of the database's routines handed out so far must see the statement's moment. */
  public boolean routinesShareView() {
    return uses.callsStableRoutine;
  }

  /** Whether something was not found that an extension could have had. */
  public boolean hasMissed() {
    return uses.missed;
  }

  /** A table's indexes, the primary one first. */
  public List<Index> table(String lookupName, boolean writes) {
    return indexesOf(transaction.get().table(lookupName), writes);
  }

  /** The same by the table's OID. */
  public List<Index> table(long oid, boolean writes) {
    return indexesOf(
        transaction
            .get()
            .findTable(oid)
            .orElseThrow(() -> SqlError.UNKNOWN_TABLE.because("there is no table with OID " + oid)),
        writes);
  }

  /** A table's own rules. A change to any of them is one to the table. */
  public List<TableRule> rulesOf(Table table) {
    return TableRule.of(transaction.get().oidOf(table), transaction.get());
  }

  /**
   * The constraints of a domain, or the triggers of a view. Adding one is a change to the whole.
   */
  public List<TableRule> partsOf(CatalogObject whole) {
    List<TableRule> parts = TableRule.of(whole.oid(), transaction.get());
    parts.forEach(part -> watch(part.object().kind(), whole.oid(), part.name()));
    return parts;
  }

  /** The view with an OID, if that is one. A plan holds while it stays the same. */
  public Optional<CatalogObject> view(long oid) {
    Optional<CatalogObject> found = transaction
        .get()
        .findObject(oid)
        .filter(object -> object.kind().equals(CatalogObject.VIEW));
    found.ifPresent(view -> watch(view.kind(), view.schemaOid(), view.name()));
    return found;
  }

  /** Whether a view has a trigger that takes the place of any of these writes. */
  public boolean hasInsteadTrigger(CatalogObject view, Set<WriteKind> writes) {
    boolean has = partsOf(view).stream()
        .anyMatch(rule -> rule.definition() instanceof RuleDefinition.Trigger trigger
            && trigger.timing() == TriggerTiming.INSTEAD_OF
            && !Collections.disjoint(trigger.writes(), writes));
    if (has) {
      uses.runRules();
    }
    return has;
  }

  /**
   * A table with a view's name and columns, which exists nowhere but gives its rows their shape.
   */
  public Table shapeOf(CatalogObject view) {
    Table.Builder shape = Table.builder(
        transaction.get().findObject(view.schemaOid()).orElseThrow().name(), view.name());
    rowTypeOf(view.oid())
        .fields()
        .forEach(field -> shape.columns(field.type().column(field.name(), field.modifier())));
    return shape.build();
  }

  private List<Index> indexesOf(Table table, boolean writes) {
    ReadTransaction reader = transaction.get();
    List<Index> indexes = reader.indexes(table);
    uses.tables.add(new Dependencies.TableUse(indexes, writes));
    if (writes && reader.hasDependant(reader.oidOf(table), RuleEnforcer.KINDS)) {
      uses.runRules();
    }
    return indexes;
  }

  /** The database's schemas in which a name is looked for, in order: the one given, or the path. */
  public List<Long> schemas(@Nullable String schema) {
    return namespaces().schemaOids(schema);
  }

  /** The objects of a kind and name. A plan holds while they stay the same. */
  public List<CatalogObject> objects(String kind, long schemaOid, String name) {
    List<Long> fixed = fixedNames == null ? null : fixedNames.recall(kind, schemaOid, name);
    if (fixed != null) {
      return fixed.stream().flatMap(oid -> object(oid).stream()).toList();
    }
    List<CatalogObject> found = watch(kind, schemaOid, name);
    if (fixedNames != null) {
      fixedNames.note(kind, schemaOid, name, found);
    }
    return found;
  }

  /** An object's one part of a kind, which is also its name. */
  public Optional<CatalogObject> part(String kind, long oid) {
    return watch(kind, oid, kind).stream().findAny();
  }

  /** A plan holds while it stays the same. */
  public Optional<CatalogObject> object(long oid) {
    Optional<CatalogObject> found = transaction.get().findObject(oid);
    found.ifPresent(one -> watch(one.kind(), one.schemaOid(), one.name()));
    return found;
  }

  private List<CatalogObject> watch(String kind, long schemaOid, String name) {
    List<CatalogObject> found = transaction.get().findObjects(kind, schemaOid, name);
    uses.objects.add(new Dependencies.ObjectUse(kind, schemaOid, name, found));
    return found;
  }

  /** The type of a name in a schema, or for null in the first on the path that has one. */
  public Optional<SqlType> type(@Nullable String schema, String name) {
    Optional<SqlType> found = schema == null || schema.equals(SYSTEM_SCHEMA)
        ? Catalog.CORE.type(name).or(() -> system().type(name))
        : Optional.empty();
    for (long schemaOid : found.isPresent() ? List.<Long>of() : schemas(schema)) {
      found = found.or(() -> definedTypes.named(schemaOid, name));
    }
    return noted(found, uses::use);
  }

  public Optional<SqlType> type(int oid) {
    return noted(
        Catalog.CORE.type(oid).or(() -> system().type(oid)).or(() -> definedTypes.withOid(oid)),
        uses::use);
  }

  /** The type to which a call of this name may be a cast. The database's yield to any function. */
  public Optional<SqlType> castNamed(@Nullable String schema, String name) {
    return system().type(name).isPresent() || system().functions(name).isEmpty()
        ? type(schema, name)
            .filter(type -> type.category() != SqlType.Category.PSEUDO
                && !(type instanceof RowType)
                && DomainType.in(type).isEmpty())
        : Optional.empty();
  }

  /** The type of an object that defines one, as a table does that of its rows. */
  public Optional<SqlType> typeDefinedBy(CatalogObject object) {
    return definedTypes.of(object);
  }

  /** What the bundles bring. */
  public Catalog system() {
    return extensions.catalog();
  }

  /** The system relation of a name in a schema, or for null in {@code pg_catalog}. */
  public Optional<SystemRelation> systemRelation(@Nullable String schema, String name) {
    Optional<CatalogBuilder.ProvidedRelation> found = system()
        .relation(
            schema == null
                ? SYSTEM_SCHEMA
                : schema.indexOf('\0') < 0 ? schema : namespaces().path().resolve(schema),
            name);
    found.ifPresent(one -> {
      uses.use(one.leases());
      uses.systemRelations.add(one.relation().name());
    });
    uses.missed |= found.isEmpty() && schema != null && SYSTEM_SCHEMAS.containsKey(schema);
    return found.map(CatalogBuilder.ProvidedRelation::relation);
  }

  /** The type of a table's whole rows. */
  public RowType rowTypeOf(Table table) {
    return rowTypeOf(transaction.get().oidOf(table));
  }

  /** The same for the table or view with an OID. */
  public RowType rowTypeOf(long oid) {
    return (RowType) object(oid).flatMap(definedTypes::of).orElseThrow();
  }

  /** A column's type. If its bundle is absent, that is one whose values can only be printed. */
  public SqlType typeOf(Column<?> column) {
    CustomType custom = column.customType().orElse(null);
    return custom == null
        ? Types.of(column)
        : type(custom.oid())
            .orElseGet(() -> absent.computeIfAbsent(custom.oid(), oid -> Types.absent(custom)));
  }

  /** This catalog's version of a type that another has given. */
  public SqlType present(SqlType type) {
    SqlType element = type.element().orElse(null);
    if (element != null) {
      return Signature.arrayOf(present(element));
    } else if (type instanceof RowType row && row.isAnonymous() && row != Types.RECORD) {
      return record(row.fields().stream()
          .map(field -> new RowType.Field(field.name(), present(field.type()), field.modifier()))
          .toList());
    }
    return type(type.oid())
        .map(DomainType::erased)
        .orElseThrow(
            () -> SqlError.UNKNOWN_OBJECT.because("there is no type " + quote(type.name())));
  }

  /** The type of an anonymous row. */
  public RowType record(List<RowType.Field> fields) {
    return records.computeIfAbsent(List.copyOf(fields), RowType::anonymous);
  }

  public Optional<Language> language(String name) {
    return noted(system().language(name), found -> uses.use(found.leases()))
        .map(CatalogBuilder.ProvidedLanguage::language);
  }

  public Optional<Conversion> conversion(SqlType from, SqlType to, SqlCast.Context place) {
    Catalog known = from.base() == to.base() ? Catalog.CORE : system();
    return noted(known.conversion(from, to, place), uses::use);
  }

  /** The type that values of these types take where they are mixed, if they are of one category. */
  public Optional<SqlType> commonType(List<SqlType> types) {
    return system().commonType(types);
  }

  private <T> Optional<T> noted(Optional<T> found, Consumer<T> use) {
    found.ifPresent(use);
    uses.missed |= found.isEmpty();
    return found;
  }
}
