package dev.belfry.sql.session;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableBiMap;
import com.google.common.collect.Lists;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.SequenceDefinition;
import dev.belfry.sql.catalog.Catalog;
import dev.belfry.sql.catalog.Namespaces;
import dev.belfry.sql.catalog.Roles;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.catalog.SearchPath;
import dev.belfry.sql.catalog.Signature;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.catalog.TypeRoutine;
import dev.belfry.sql.extension.InstalledExtensions;
import dev.belfry.sql.spi.SystemRelation;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.EnumLabel;
import dev.belfry.sql.spi.type.Identifiers;
import dev.belfry.sql.spi.type.ObjectNames;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import dev.belfry.sql.syntax.QualifiedName;
import dev.belfry.sql.syntax.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names and OIDs of the objects that a session sees. */
record SessionNames(SessionContext context) implements ObjectNames {
  private static final ImmutableBiMap<String, Long> SCHEMAS = StatementCatalog.SYSTEM_SCHEMAS;
  private static final List<String> RELATIONS = List.of(
      CatalogObject.TABLE, CatalogObject.INDEX, CatalogObject.VIEW, SequenceDefinition.KIND);

  @Override
  public long oidOf(Kind kind, String text) {
    return withCatalog(catalog -> switch (kind) {
      case RELATION -> {
        QualifiedName name = QualifiedName.parse(text);
        yield catalog
            .systemRelation(name.schema(), name.name())
            .map(SystemRelation::oid)
            .orElseGet(() -> relation(name, catalog));
      }
      case TYPE ->
        Integer.toUnsignedLong(typeNamed(TypeName.parse(text), catalog).oid());
      case ROUTINE ->
        typeRoutine(QualifiedName.parse(text), catalog)
            .orElseGet(() -> only(functions(text, catalog), text));
      case SIGNATURE -> signature(text, catalog);
      case SCHEMA ->
        Optional.ofNullable(SCHEMAS.get(plain(text)))
            .or(() -> catalog.namespaces().named(plain(text)).map(CatalogObject::oid))
            .orElseThrow(
                () -> SqlError.UNKNOWN_SCHEMA.because("there is no schema " + quote(text)));
      case ROLE ->
        users()
            .filter(plain(text)::equals)
            .map(Roles::oidOf)
            .findAny()
            .orElseThrow(() -> SqlError.UNKNOWN_OBJECT.because("there is no role " + quote(text)));
    });
  }

  @Override
  public Optional<String> nameOf(Kind kind, long oid) {
    Optional<String> system = systemName(kind, oid);
    if (system.isPresent()) {
      return system;
    }
    return switch (kind) {
      case RELATION ->
        context
            .transaction()
            .findObject(oid)
            .filter(object -> RELATIONS.contains(object.kind()))
            .map(object -> withCatalog(catalog -> spelled(object, catalog.namespaces())));
      case TYPE -> typeName(oid, null);
      case ROUTINE ->
        withCatalog(catalog -> catalog
            .routines()
            .function(oid)
            .map(routine -> (catalog.routines().functions(null, routine.name()).size() > 1
                    ? StatementCatalog.SYSTEM_SCHEMA + "."
                    : "")
                + Identifiers.spelled(routine.name())));
      case SIGNATURE ->
        withCatalog(catalog -> catalog
            .routines()
            .function(oid)
            .map(routine -> routine.parameters().stream()
                .map(SqlType::toString)
                .collect(joining(",", Identifiers.spelled(routine.name()) + "(", ")"))));
      case SCHEMA ->
        Optional.ofNullable(SCHEMAS.inverse().get(oid))
            .or(() -> context
                .transaction()
                .findObject(oid)
                .filter(one -> one.kind().equals(CatalogObject.SCHEMA))
                .map(CatalogObject::name))
            .map(Identifiers::spelled);
      case ROLE -> context.roles.current().withOid(oid).map(Identifiers::spelled);
    };
  }

  @Override
  public Optional<String> typeName(long oid, @Nullable Integer modifier) {
    return withCatalog(catalog -> catalog.type((int) oid).map(type -> {
      if (modifier == null && type.element().orElse(type) == Types.BPCHAR) {
        return "character" + (type.element().isPresent() ? "[]" : "");
      }
      return type.spelling(modifier == null || modifier < 0 ? SqlType.NO_MODIFIER : modifier);
    }));
  }

  @Override
  public List<String> searchPath(boolean implicit) {
    return withCatalog(catalog -> {
      Namespaces namespaces = catalog.namespaces();
      List<String> names = new ArrayList<>(namespaces.existing());
      if (implicit && !names.contains(StatementCatalog.SYSTEM_SCHEMA)) {
        names.add(0, StatementCatalog.SYSTEM_SCHEMA);
      }
      if (implicit && context.schemas.usesTemporary() && !names.contains(SearchPath.TEMPORARY)) {
        names.add(0, SearchPath.TEMPORARY);
      }
      names.replaceAll(namespaces.path()::resolve);
      return names;
    });
  }

  @Override
  public boolean isUncommitted(long enumOid, EnumLabel label) {
    return context.facts.withholds(enumOid, label, context.block);
  }

  @Override
  public Object read(String text, String spelling) {
    TypeName name = TypeName.parse(spelling);
    return withCatalog(catalog -> {
      SqlType type = typeNamed(name, catalog);
      int modifier =
          name.modifiers().isEmpty() ? SqlType.NO_MODIFIER : type.modifier(name.modifiers());
      Object value = type.parse(text, modifier, context);
      return modifier == SqlType.NO_MODIFIER ? value : type.assign(value, modifier);
    });
  }

  private static long relation(QualifiedName name, StatementCatalog catalog) {
    var unused = catalog.schemas(name.schema()); // fails if there is no such schema
    return catalog.namespaces().relation(name.schema(), name.name()).oid();
  }

  private static String spelled(CatalogObject relation, Namespaces namespaces) {
    return namespaces.spelled(
        relation,
        namespaces
            .findRelation(null, relation.name())
            .filter(found -> found.oid() == relation.oid())
            .isPresent());
  }

  private static Optional<String> systemName(Kind kind, long oid) {
    Catalog system = InstalledExtensions.POINT.current().combined();
    return switch (kind) {
      case RELATION ->
        system
            .relation(oid)
            .map(relation -> (relation.schema().equals(StatementCatalog.SYSTEM_SCHEMA)
                    ? ""
                    : relation.schema() + ".")
                + relation.name());
      case ROUTINE, SIGNATURE ->
        Optional.ofNullable(system.typeRoutines().get(oid)).map(TypeRoutine::name);
      default -> Optional.empty();
    };
  }

  private static Optional<Long> typeRoutine(QualifiedName name, StatementCatalog catalog) {
    return catalog.system().typeRoutines().values().stream()
        .filter(one -> one.name().equals(name.name())
            && (name.schema() == null || name.schema().equals(StatementCatalog.SYSTEM_SCHEMA)))
        .map(TypeRoutine::oid)
        .findAny();
  }

  private static long signature(String text, StatementCatalog catalog) {
    int open = text.indexOf('(');
    if (open < 0) {
      throw SqlError.BAD_TEXT.because(quote(text) + " lacks the types in parentheses");
    }
    Optional<Long> ofType = typeRoutine(QualifiedName.parse(text.substring(0, open)), catalog);
    if (ofType.isPresent()) {
      return ofType.get(); // Its name is all that is known of it, and no other routine has that.
    }
    List<SqlType> parameters =
        Lists.transform(TypeName.parseList(text.substring(open)), type -> typeNamed(type, catalog));
    return only(
        functions(text.substring(0, open), catalog).stream()
            .filter(routine -> routine.parameters().equals(parameters))
            .toList(),
        text);
  }

  private static List<Routine> functions(String text, StatementCatalog catalog) {
    QualifiedName name = QualifiedName.parse(text);
    return catalog.routines().functions(name.schema(), name.name());
  }

  private static long only(List<Routine> routines, String text) {
    if (routines.size() != 1) {
      throw routines.isEmpty()
          ? SqlError.UNKNOWN_FUNCTION.because("there is no function " + quote(text))
          : SqlError.AMBIGUOUS_CALL.because("more than one function is named " + quote(text));
    }
    return routines.get(0).oid();
  }

  private static SqlType typeNamed(TypeName name, StatementCatalog catalog) {
    SqlType type = catalog
        .type(name.schema(), name.name())
        .orElseThrow(
            () -> SqlError.UNKNOWN_OBJECT.because("there is no type " + quote(name.name())));
    return name.isArray() ? Signature.arrayOf(type) : type;
  }

  private static String plain(String text) {
    QualifiedName name = QualifiedName.parse(text);
    if (name.schema() != null) {
      throw SqlError.BAD_NAME.because(quote(text) + " is more than one name");
    }
    return name.name();
  }

  private Stream<String> users() {
    return context.roles.current().names().stream();
  }

  private <T> T withCatalog(Function<StatementCatalog, T> work) {
    return requireNonNull(
        InstalledExtensions.withCatalog(context::transaction, context.schemas::path, true, work));
  }
}
