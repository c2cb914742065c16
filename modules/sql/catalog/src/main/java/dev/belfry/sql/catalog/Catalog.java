package dev.belfry.sql.catalog;

import static dev.belfry.sql.spi.type.Types.ANYARRAY;
import static dev.belfry.sql.spi.type.Types.ANYELEMENT;
import static dev.belfry.sql.spi.type.Types.ANYNONARRAY;
import static dev.belfry.sql.spi.type.Types.UNKNOWN;
import static dev.belfry.sql.spi.type.Types.VOID;

import dev.belfry.slots.extension.LeaseCount;
import dev.belfry.sql.spi.SqlCast.Context;
import dev.belfry.sql.spi.SqlExtension;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The types, routines and languages of a set of extensions. Immutable. */
public final class Catalog {
  /** What there is without any extension: the types of columns, with their comparisons. */
  public static final Catalog CORE = core();

  private static final Conversion RELABEL = new Conversion.Relabel();

  /** Never changed once this has it. */
  private final CatalogBuilder contents;

  private Catalog(CatalogBuilder contents) {
    this.contents = contents;
  }

  /** This and an extension. Refuses one that is malformed or clashes, saying what is wrong. */
  public Catalog with(SqlExtension extension, LeaseCount leases) {
    CatalogBuilder wider = contents.copy();
    wider.add(extension, leases);
    return new Catalog(wider);
  }

  public List<SqlType> types() {
    return List.copyOf(contents.types.values());
  }

  public Optional<SqlType> type(int oid) {
    return Optional.ofNullable(contents.typesByOid.get(oid));
  }

  Optional<SqlType> type(String name) {
    return Optional.ofNullable(contents.types.get(name));
  }

  /** Nothing for a type of the core. */
  Optional<LeaseCount> leasesOf(SqlType type) {
    return Optional.ofNullable(contents.typeLeases.get(type));
  }

  List<Routine> functions(String name) {
    return contents.functions.get(name);
  }

  List<Routine> operators(String symbol) {
    return contents.operators.get(symbol);
  }

  Optional<Comparer> comparer(SqlType left, SqlType right) {
    return Optional.ofNullable(contents.comparers.get(List.of(left, right)));
  }

  /** Arrays compare only with their own type, so they are no candidates for others. */
  Stream<Comparer> scalarComparers() {
    return contents.comparers.values().stream()
        .filter(comparer -> comparer.parameters().get(0).element().isEmpty());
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
    if (from.element().isPresent() && to.element().isPresent()) {
      return conversion(from.element().get(), to.element().get(), place)
          .map(Conversion.OfElements::new);
    }
    if (to.category() == SqlType.Category.STRING) {
      return allowing(Context.ASSIGNMENT, place, new Conversion.ByText(from, to));
    }
    return from.category() == SqlType.Category.STRING
        ? allowing(Context.EXPLICIT, place, new Conversion.ByText(from, to))
        : Optional.empty();
  }

  boolean convertsImplicitly(SqlType from, SqlType to) {
    return from == to
        || from == UNKNOWN
        || conversion(from, to, Context.IMPLICIT).isPresent();
  }

  private static Optional<Conversion> allowing(
      Context needed, Context place, Conversion conversion) {
    return place.compareTo(needed) >= 0 ? Optional.of(conversion) : Optional.empty();
  }

  private static Catalog core() {
    CatalogBuilder core = new CatalogBuilder();
    Types.stored().forEach(type -> core.addType(type, null));
    List.of(Types.FLOAT4, Types.BPCHAR, VOID, UNKNOWN, ANYELEMENT, ANYNONARRAY, ANYARRAY)
        .forEach(type -> core.addType(type, null));
    return new Catalog(core);
  }
}
