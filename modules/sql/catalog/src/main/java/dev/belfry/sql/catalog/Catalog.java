package dev.belfry.sql.catalog;

import static dev.belfry.sql.spi.type.Types.TEXT;
import static dev.belfry.sql.spi.type.Types.UNKNOWN;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.belfry.slots.extension.LeaseCount;
import dev.belfry.sql.spi.SqlCast.Context;
import dev.belfry.sql.spi.SqlExtension;
import dev.belfry.sql.spi.SystemRelation;
import dev.belfry.sql.spi.type.EnumType;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The types, routines and languages of a set of extensions. Immutable. */
public final class Catalog {
  /** What there is without any extension: the types of columns, with their comparisons. */
  public static final Catalog CORE = core();

  private static final Conversion RELABEL = new Conversion.Relabel();

  /** Never changed once this has it. */
  private final CatalogBuilder contents;

  private final Supplier<Map<Long, Routine>> functionsByOid;
  private final Supplier<Map<Long, TypeRoutine>> typeRoutines =
      Suppliers.memoize(() -> Maps.uniqueIndex(TypeRoutine.all(this), TypeRoutine::oid));

  private Catalog(CatalogBuilder contents) {
    this.contents = contents;
    this.functionsByOid = Suppliers.memoize(() -> contents.functions.values().stream()
        .collect(toMap(Routine::oid, one -> one, (first, second) -> first)));
  }

  /** This and an extension. Refuses one that is malformed or clashes, saying what is wrong. */
  public Catalog with(SqlExtension extension, LeaseCount leases) {
    return with(extension, AvailableExtension.inJar(extension), leases);
  }

  /** The same for an extension whose origin is known otherwise. */
  public Catalog with(SqlExtension extension, AvailableExtension description, LeaseCount leases) {
    CatalogBuilder wider = contents.copy();
    wider.available.put(description.name(), description);
    wider.add(extension, leases);
    return new Catalog(wider);
  }

  public List<SqlType> types() {
    return List.copyOf(contents.types.values());
  }

  public Optional<SqlType> type(int oid) {
    return Optional.ofNullable(contents.typesByOid.get(oid));
  }

  /** Whether only a database could have a type with this OID. */
  public static boolean isOfDatabase(int typeOid) {
    return DefinedTypes.mayHave(typeOid);
  }

  public Optional<SqlType> type(String name) {
    return Optional.ofNullable(contents.types.get(name));
  }

  /** No extension can change such a type, or how two of its values compare. */
  static boolean isCore(SqlType type) {
    return CORE.contents.typesByOid.get(type.oid()) == type;
  }

  /** Nothing for a type of the core. */
  Optional<LeaseCount> leasesOf(SqlType type) {
    return Optional.ofNullable(contents.typeLeases.get(type));
  }

  public List<Routine> functions(String name) {
    return contents.functions.get(name);
  }

  public Collection<Routine> operators() {
    return Collections.unmodifiableCollection(contents.operators.values());
  }

  public Collection<Routine> functions() {
    return contents.functions.values();
  }

  List<Routine> operators(String symbol) {
    return contents.operators.get(symbol);
  }

  /** The name under which a database must have created a routine's extension, if it must. */
  public Optional<String> extensionToCreateFor(Routine routine) {
    return Optional.ofNullable(contents.optional.get(routine.leases()));
  }

  /** What CREATE EXTENSION takes, by name and in that order. */
  public Map<String, AvailableExtension> extensions() {
    return Collections.unmodifiableMap(contents.available);
  }

  public List<SystemRelation> relations() {
    return contents.relations.values().stream()
        .map(CatalogBuilder.ProvidedRelation::relation)
        .toList();
  }

  public Optional<SystemRelation> relation(long oid) {
    return Optional.ofNullable(contents.relationsByOid.get(oid));
  }

  Optional<CatalogBuilder.ProvidedRelation> relation(String schema, String name) {
    return Optional.ofNullable(contents.relations.get(List.of(schema, name)));
  }

  public List<String> languages() {
    return contents.languages.keySet().stream().sorted().toList();
  }

  /** The routines of the casts that are declared, and where each applies. */
  public Map<Routine, Context> casts() {
    Map<Routine, Context> casts = new HashMap<>();
    contents.casts.values().forEach(cast -> casts.put(cast.routine(), cast.context()));
    return casts;
  }

  /** By OID. */
  public Map<Long, TypeRoutine> typeRoutines() {
    return typeRoutines.get();
  }

  public Optional<Routine> function(long oid) {
    return Optional.ofNullable(functionsByOid.get().get(oid));
  }

  Optional<Comparer> comparer(SqlType left, SqlType right) {
    if (!isDerived(left)) {
      return Optional.ofNullable(contents.comparers.get(List.of(left, right)));
    }
    Stream<SqlType> shared = left == right || !(left.element().orElse(left) instanceof RowType)
        ? Stream.of(left).filter(type -> type == right)
        : Stream.concat(commonType(List.of(left, right)).stream(), Stream.of(Types.RECORD));
    return shared
        .filter(type -> convertsImplicitly(left, type) && convertsImplicitly(right, type))
        .findFirst()
        .filter(type -> type.order().isPresent())
        .map(Comparer::within);
  }

  /** Those that a comparison of two different types may use. */
  public Stream<Comparer> scalarComparers() {
    return contents.comparers.values().stream();
  }

  /** Whether there may be any number of such types, which therefore compare only by their order. */
  static boolean isDerived(SqlType type) {
    return type.element().isPresent() || type instanceof RowType || type instanceof EnumType;
  }

  public static boolean isRecord(SqlType type) {
    return type instanceof RowType row && row.isAnonymous();
  }

  /** The type that values of these types take where they are mixed, if they are of one category. */
  Optional<SqlType> commonType(List<SqlType> types) {
    SqlType common = UNKNOWN;
    for (SqlType type : types) {
      if (type == UNKNOWN || type == common) {
        continue;
      }
      if (common != UNKNOWN && type.category() != common.category()) {
        return Optional.empty();
      }
      if (isRecord(common.element().orElse(common)) && isRecord(type.element().orElse(type))) {
        common = type.element().isPresent() ? Signature.arrayOf(Types.RECORD) : Types.RECORD;
      } else if (common == UNKNOWN
          || (!common.isPreferred()
              && convertsImplicitly(common, type)
              && !convertsImplicitly(type, common))) {
        common = type;
      }
    }
    return Optional.of(common == UNKNOWN ? TEXT : common);
  }

  Optional<CatalogBuilder.ProvidedLanguage> language(String name) {
    return Optional.ofNullable(contents.languages.get(name));
  }

  /** How to get from one type to another in this place, if that can be done. */
  Optional<Conversion> conversion(SqlType from, SqlType to, Context place) {
    if (from.base() == to.base()) {
      return Optional.of(RELABEL);
    }
    CatalogBuilder.DeclaredCast cast = contents.casts.get(List.of(from.base(), to.base()));
    if (cast != null) {
      return allowing(cast.context(), place, new Conversion.ByRoutine(cast.routine()));
    }
    if (from instanceof RowType source && to instanceof RowType target) {
      return rowConversion(source, target, place);
    }
    if (from.element().isPresent() && to.element().isPresent()) {
      return conversion(from.element().get(), to.element().get(), place)
          .map(Conversion.OfElements::new);
    }
    if (to.category() == SqlType.Category.STRING) {
      return allowing(Context.ASSIGNMENT, place, new Conversion.ByText(from, to));
    }
    return from.category() == SqlType.Category.STRING
        ? allowing(
            to == Types.REGCLASS ? Context.IMPLICIT : Context.EXPLICIT,
            place,
            new Conversion.ByText(from, to))
        : Optional.empty();
  }

  boolean convertsImplicitly(SqlType from, SqlType to) {
    return from == to
        || from == UNKNOWN
        || conversion(from, to, Context.IMPLICIT).isPresent();
  }

  /** Any row is a record, and an anonymous one can become any other whose fields it suits. */
  private Optional<Conversion> rowConversion(RowType from, RowType to, Context place) {
    if (to == Types.RECORD) {
      return Optional.of(RELABEL);
    } else if (from == Types.RECORD) {
      return Optional.of(new Conversion.OfRecord(to));
    } else if (!from.isAnonymous() || from.fields().size() != to.fields().size()) {
      return Optional.empty();
    }
    List<Conversion> each = new ArrayList<>();
    for (int i = 0; i < to.fields().size(); i++) {
      conversion(from.fields().get(i).type(), to.fields().get(i).type(), place)
          .ifPresent(each::add);
    }
    return each.size() == to.fields().size()
        ? Optional.of(new Conversion.OfFields(to, each, place == Context.EXPLICIT))
        : Optional.empty();
  }

  private static Optional<Conversion> allowing(
      Context needed, Context place, Conversion conversion) {
    return place.compareTo(needed) >= 0 ? Optional.of(conversion) : Optional.empty();
  }

  private static Catalog core() {
    CatalogBuilder core = new CatalogBuilder();
    Types.all().forEach(type -> core.addType(type, null));
    return new Catalog(core);
  }
}
