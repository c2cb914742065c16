package dev.belfry.sql.pgcatalog.model;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Identifiers.spelled;
import static java.util.Objects.requireNonNull;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.SequenceDefinition;
import dev.belfry.sql.catalog.Introspection;
import dev.belfry.sql.catalog.Roles;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.catalog.RoutineDefinition;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.catalog.StoredRoutine;
import dev.belfry.sql.catalog.TypeDefinition;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the objects that a statement's transaction sees, and those that bundles bring. */
public final class Inventory {
  public static final long SYSTEM_SCHEMA =
      requireNonNull(StatementCatalog.SYSTEM_SCHEMAS.get(StatementCatalog.SYSTEM_SCHEMA));

  /** The owner of what bundles bring. */
  public static final String SYSTEM_OWNER = Roles.HOST;

  private final CallContext context;
  private final Introspection session;
  private final StatementCatalog catalog;
  private final Map<Long, String> schemaNames = new HashMap<>();

  private Inventory(CallContext context, Introspection session, StatementCatalog catalog) {
    this.context = context;
    this.session = session;
    this.catalog = catalog;
  }

  public static <T> T with(CallContext context, Function<Inventory, T> work) {
    Introspection session = Introspection.of(context);
    return session.withCatalog(catalog -> work.apply(new Inventory(context, session, catalog)));
  }

  /** The same for a function, whose result is NULL if there is no such object. */
  public static <T> @Nullable T find(CallContext context, Function<Inventory, Optional<T>> work) {
    return with(context, work).orElse(null);
  }

  public CallContext context() {
    return context;
  }

  public Introspection session() {
    return session;
  }

  public StatementCatalog catalog() {
    return catalog;
  }

  public ReadTransaction transaction() {
    return context.transaction();
  }

  public Rights rights() {
    return new Rights(this);
  }

  public String databaseName() {
    return context.session().database().name();
  }

  public Stream<CatalogObject> objects(String kind) {
    return transaction().objectsOfKind(kind).stream();
  }

  /** The relation of {@code pg_catalog} that has a row for an object, if one has. */
  public static Optional<String> homeOf(CatalogObject object) {
    return Optional.ofNullable(
        switch (object.kind()) {
          case CatalogObject.TABLE,
              CatalogObject.INDEX,
              CatalogObject.VIEW,
              SequenceDefinition.KIND -> "pg_class";
          case CatalogObject.SCHEMA -> "pg_namespace";
          case TypeDefinition.KIND -> "pg_type";
          case RoutineDefinition.KIND -> "pg_proc";
          case RuleDefinition.CONSTRAINT, RuleDefinition.KEY -> "pg_constraint";
          case RuleDefinition.TRIGGER -> "pg_trigger";
          case StatementCatalog.EXTENSION -> "pg_extension";
          default -> null;
        });
  }

  // Schemas

  public Stream<SchemaEntry> schemas() {
    return Stream.concat(
            StatementCatalog.SYSTEM_SCHEMAS.values().stream(), session.schemaOids().stream())
        .flatMap(oid -> schema(oid).stream());
  }

  public Optional<SchemaEntry> schema(long oid) {
    String system = StatementCatalog.SYSTEM_SCHEMAS.inverse().get(oid);
    return system != null
        ? Optional.of(new SchemaEntry(oid, system, SYSTEM_OWNER))
        : object(oid, CatalogObject.SCHEMA)
            .map(object -> new SchemaEntry(oid, object.name(), Rights.ownerOf(object)));
  }

  public String schemaName(long oid) {
    return schemaNames.computeIfAbsent(
        oid, any -> schema(oid).map(SchemaEntry::name).orElse(""));
  }

  /** With its schema, whatever the search path. */
  public String qualified(Entry entry) {
    return spelled(schemaName(entry.schemaOid())) + "." + spelled(entry.name());
  }

  // Relations

  public Stream<RelationEntry> relations() {
    return Stream.concat(
        transaction().objects().stream().flatMap(object -> relationOf(object).stream()),
        catalog.system().relations().stream().map(relation -> new BuiltInRelation(this, relation)));
  }

  public Optional<RelationEntry> relation(long oid) {
    return catalog
        .system()
        .relation(oid)
        .<RelationEntry>map(relation -> new BuiltInRelation(this, relation))
        .or(() -> transaction().findObject(oid).flatMap(this::relationOf));
  }

  public Stream<RelationEntry> relationsNamed(String name) {
    return Stream.concat(
        named(
                name,
                CatalogObject.TABLE,
                CatalogObject.INDEX,
                CatalogObject.VIEW,
                SequenceDefinition.KIND,
                TypeDefinition.KIND)
            .flatMap(object -> relationOf(object).stream()),
        StatementCatalog.SYSTEM_SCHEMAS.keySet().stream()
            .flatMap(schema -> catalog.systemRelation(schema, name).stream())
            .map(relation -> new BuiltInRelation(this, relation)));
  }

  public <T> Optional<T> relation(long oid, Class<T> kind) {
    return relation(oid).filter(kind::isInstance).map(kind::cast);
  }

  // Types

  public Stream<TypeEntry> types() {
    return Stream.concat(
            catalog.system().types().stream(),
            transaction().objects().stream()
                .flatMap(object -> catalog.typeDefinedBy(object).stream())
                .flatMap(type -> Stream.concat(Stream.of(type), type.array().stream())))
        .map(this::describe);
  }

  public Optional<TypeEntry> type(long oid) {
    return catalog.type((int) oid).map(this::describe);
  }

  public Stream<TypeEntry> typesNamed(String name) {
    Stream<SqlType> arrays = name.startsWith("_")
        ? definedTypesNamed(name.substring(1)).flatMap(type -> type.array().stream())
        : Stream.empty();
    return Stream.of(catalog.system().type(name).stream(), definedTypesNamed(name), arrays)
        .flatMap(types -> types)
        .map(this::describe);
  }

  public TypeEntry describe(SqlType type) {
    return new TypeEntry(
        this,
        type,
        type.definingObject() == 0
            ? null
            : transaction().findObject(type.definingObject()).orElse(null));
  }

  public SqlType systemType(String name) {
    return catalog
        .system()
        .type(name)
        .orElseThrow(() -> SqlError.UNKNOWN_OBJECT.because("there is no type " + quote(name)));
  }

  /** As a statement would write it under the session's search path. */
  public String spelling(SqlType type, @Nullable Integer modifier) {
    return context.names().typeName(type.oid(), modifier).orElseGet(type::toString);
  }

  // Routines

  public Stream<RoutineEntry> routines() {
    return Stream.concat(
        builtIn(catalog.system().functions()), stored(objects(RoutineDefinition.KIND)));
  }

  public Optional<RoutineEntry> routine(long oid) {
    return builtIn(catalog.system().function(oid).stream().toList())
        .findAny()
        .or(() -> stored(object(oid, RoutineDefinition.KIND).stream()).findAny());
  }

  public Stream<RoutineEntry> routinesNamed(String name) {
    return Stream.concat(
        builtIn(catalog.system().functions(name)), stored(named(name, RoutineDefinition.KIND)));
  }

  // Rules

  public Stream<ConstraintEntry> constraints() {
    return Stream.concat(
        relations().flatMap(RelationEntry::constraints), domains().flatMap(TypeEntry::constraints));
  }

  public Stream<TypeEntry> domains() {
    return objects(TypeDefinition.KIND)
        .flatMap(object -> type(object.oid()).stream())
        .filter(type -> type.kind() == 'd');
  }

  public Optional<ConstraintEntry> constraint(long oid) {
    LongStream wholes = transaction()
        .findObject(oid)
        .map(object -> LongStream.of(
            object.kind().equals(CatalogObject.INDEX)
                ? object.dependencies().get(0)
                : object.schemaOid()))
        .orElseGet(() -> PartOids.wholesOf(oid));
    return wholes
        .boxed()
        .flatMap(whole -> Stream.concat(
            relation(whole).stream().flatMap(RelationEntry::constraints),
            type(whole).stream().flatMap(TypeEntry::constraints)))
        .filter(constraint -> constraint.oid() == oid)
        .findFirst();
  }

  public Optional<TriggerEntry> trigger(long oid) {
    return object(oid, RuleDefinition.TRIGGER)
        .flatMap(object -> relation(object.schemaOid()))
        .stream()
        .flatMap(RelationEntry::triggers)
        .filter(trigger -> trigger.oid() == oid)
        .findAny();
  }

  Optional<CatalogObject> object(long oid, String kind) {
    return transaction().findObject(oid).filter(object -> object.kind().equals(kind));
  }

  private Stream<SqlType> definedTypesNamed(String name) {
    return name.isEmpty()
        ? Stream.empty()
        : named(name, TypeDefinition.KIND, CatalogObject.TABLE, CatalogObject.VIEW)
            .flatMap(object -> catalog.typeDefinedBy(object).stream());
  }

  private Stream<CatalogObject> named(String name, String... kinds) {
    return session.schemaOids().stream()
        .flatMap(schema -> Arrays.stream(kinds)
            .flatMap(kind -> transaction().findObjects(kind, schema, name).stream()));
  }

  /** Nothing for another kind of object, or for one that another session has just dropped. */
  private Optional<RelationEntry> relationOf(CatalogObject object) {
    return switch (object.kind()) {
      case CatalogObject.TABLE ->
        transaction().findTable(object.oid()).map(table -> new TableEntry(this, object, table));
      case CatalogObject.INDEX ->
        relation(object.dependencies().get(0), TableEntry.class)
            .flatMap(table -> table.index(object));
      case CatalogObject.VIEW -> Optional.of(new ViewEntry(this, object));
      case SequenceDefinition.KIND -> Optional.of(new SequenceEntry(this, object));
      case TypeDefinition.KIND ->
        TypeDefinition.of(object) instanceof TypeDefinition.Attributes
            ? Optional.of(new CompositeEntry(this, object))
            : Optional.empty();
      default -> Optional.empty();
    };
  }

  private Stream<RoutineEntry> builtIn(Collection<Routine> routines) {
    return routines.stream().flatMap(routine -> {
      String extension = catalog.system().extensionToCreateFor(routine).orElse(null);
      return extension == null
          ? Stream.of(new RoutineEntry(this, routine, null))
          : transaction()
              .findObjects(StatementCatalog.EXTENSION, CatalogObject.NO_SCHEMA, extension)
              .stream()
              .map(created -> new RoutineEntry(this, routine, created));
    });
  }

  private Stream<RoutineEntry> stored(Stream<CatalogObject> objects) {
    return objects
        .flatMap(object -> StoredRoutine.of(object, catalog).stream())
        .map(stored -> new RoutineEntry(this, stored.asRoutine(), null));
  }
}
