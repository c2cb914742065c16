package dev.belfry.sql.catalog;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ListMultimap;
import dev.belfry.slots.extension.LeaseCount;
import dev.belfry.sql.spi.Language;
import dev.belfry.sql.spi.SqlCast;
import dev.belfry.sql.spi.SqlExtension;
import dev.belfry.sql.spi.SystemRelation;
import dev.belfry.sql.spi.type.SqlType;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A copy of a catalog's contents, to which one extension is added. Whatever clashes is refused with
 * an {@link IllegalArgumentException}.
 */
final class CatalogBuilder {
  private static final Pattern NAME = Pattern.compile("[a-z_][a-z0-9_]{0,62}");
  private static final ImmutableSet<String> COMPARISONS =
      ImmutableSet.of("=", "<>", "<", "<=", ">", ">=");

  record DeclaredCast(Routine routine, SqlCast.Context context) {}

  record ProvidedLanguage(Language language, LeaseCount leases) {}

  record ProvidedRelation(SystemRelation relation, LeaseCount leases) {}

  // Casts and comparers are found by the list of their two types.
  final Map<String, SqlType> types = new LinkedHashMap<>();
  final Map<Integer, SqlType> typesByOid = new HashMap<>();
  final Map<Class<?>, SqlType> typesByClass = new HashMap<>();
  final Map<SqlType, LeaseCount> typeLeases = new HashMap<>();
  final ListMultimap<String, Routine> functions = ArrayListMultimap.create();
  final ListMultimap<String, Routine> operators = ArrayListMultimap.create();
  final Map<List<SqlType>, Comparer> comparers = new LinkedHashMap<>();
  final Map<List<SqlType>, DeclaredCast> casts = new HashMap<>();
  final Map<String, ProvidedLanguage> languages = new HashMap<>();

  /** By the list of schema and name. */
  final Map<List<String>, ProvidedRelation> relations = new LinkedHashMap<>();

  final Map<Long, SystemRelation> relationsByOid = new HashMap<>();

  /** The names of the extensions that a database must create, by their leases. */
  final Map<LeaseCount, String> optional = new HashMap<>();

  final Map<String, AvailableExtension> available = new TreeMap<>();

  CatalogBuilder copy() {
    CatalogBuilder copy = new CatalogBuilder();
    copy.types.putAll(types);
    copy.typesByOid.putAll(typesByOid);
    copy.typesByClass.putAll(typesByClass);
    copy.optional.putAll(optional);
    copy.available.putAll(available);
    copy.typeLeases.putAll(typeLeases);
    copy.functions.putAll(functions);
    copy.operators.putAll(operators);
    copy.comparers.putAll(comparers);
    copy.casts.putAll(casts);
    copy.languages.putAll(languages);
    copy.relations.putAll(relations);
    copy.relationsByOid.putAll(relationsByOid);
    return copy;
  }

  void add(SqlExtension extension, LeaseCount leases) {
    if (extension.needsCreation()) {
      optional.put(leases, extension.name());
    }
    extension.types().forEach(type -> addType(type, leases));
    for (Language language : extension.languages()) {
      checkName(language.name());
      putNew(
          languages,
          language.name(),
          new ProvidedLanguage(language, leases),
          "language " + language.name());
    }
    extension.relations().forEach(relation -> addRelation(relation, leases));
    for (Class<?> holder : extension.routines()) {
      Arrays.stream(holder.getDeclaredMethods())
          .filter(method -> !method.isSynthetic() && method.getDeclaredAnnotations().length > 0)
          .sorted(Comparator.comparing(Method::getName))
          .forEach(method -> new RoutineReader(method, extension, leases, this).read());
    }
  }

  /** Adds its array type too. Those of the core have no leases. */
  void addType(SqlType type, @Nullable LeaseCount leases) {
    if (type.element().isEmpty()) {
      checkName(type.name());
    }
    putNew(types, type.name(), type, "type " + type.name());
    putNew(typesByOid, type.oid(), type, "a type with the OID of " + type.name());
    typesByClass.putIfAbsent(type.valueClass(), type);
    if (leases != null) {
      typeLeases.put(type, leases);
    }
    if (type.base() == type && !Catalog.isDerived(type) && type.order().isPresent()) {
      addComparer(Comparer.within(type));
    }
    type.array().ifPresent(array -> addType(array, leases));
  }

  void addFunction(Routine routine) {
    addOverload(functions, routine, "function ");
  }

  void addOperator(Routine routine) {
    if (COMPARISONS.contains(routine.name()) && comparers.containsKey(routine.parameters())) {
      throw clash("operator " + routine);
    }
    addOverload(operators, routine, "operator ");
  }

  void addComparison(Routine routine) {
    addComparer(Comparer.across(routine, false));
    addComparer(Comparer.across(routine, true));
  }

  void addCast(Routine routine, SqlCast.Context context) {
    SqlType from = routine.parameters().get(0);
    putNew(
        casts,
        List.of(from, routine.result()),
        new DeclaredCast(routine, context),
        "a cast from " + from + " to " + routine.result());
  }

  static void checkName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          quote(name) + " is no name of at most 63 lower-case letters, digits and underscores");
    }
  }

  private void addRelation(SystemRelation relation, LeaseCount leases) {
    if (!StatementCatalog.SYSTEM_SCHEMAS.containsKey(relation.schema())) {
      throw new IllegalArgumentException(quote(relation.schema()) + " is no system schema");
    }
    String name = relation.name();
    checkName(name);
    putNew(
        relations,
        List.of(relation.schema(), name),
        new ProvidedRelation(relation, leases),
        "relation " + name);
    putNew(relationsByOid, relation.oid(), relation, "a relation with the OID of " + name);
  }

  private void addComparer(Comparer comparer) {
    String description = Signature.describe("the comparison of ", comparer.parameters());
    if (COMPARISONS.stream()
        .flatMap(symbol -> operators.get(symbol).stream())
        .anyMatch(one -> one.parameters().equals(comparer.parameters()))) {
      throw clash(description);
    }
    putNew(comparers, comparer.parameters(), comparer, description);
  }

  private static void addOverload(
      ListMultimap<String, Routine> routines, Routine routine, String kind) {
    if (routines.get(routine.name()).stream()
        .anyMatch(one -> one.parameters().equals(routine.parameters()))) {
      throw clash(kind + routine);
    }
    routines.put(routine.name(), routine);
  }

  private static <K, V> void putNew(Map<K, V> map, K key, V value, String description) {
    if (map.putIfAbsent(key, value) != null) {
      throw clash(description);
    }
  }

  private static IllegalArgumentException clash(String description) {
    return new IllegalArgumentException(description + " exists already");
  }
}
