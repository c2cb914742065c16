package dev.belfry.sql.pgcatalog.relation;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import dev.belfry.api.Numeric;
import dev.belfry.sql.catalog.PrintedSql;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.catalog.TypeDefinition;
import dev.belfry.sql.catalog.TypeRoutine;
import dev.belfry.sql.pgcatalog.model.Inventory;
import dev.belfry.sql.pgcatalog.model.PartOids;
import dev.belfry.sql.pgcatalog.model.TypeEntry;
import dev.belfry.sql.spi.SqlCast;
import dev.belfry.sql.spi.type.EnumLabel;
import dev.belfry.sql.spi.type.EnumType;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The types, with their labels, casts and collations. */
final class TypeRows {
  /** Where the OIDs begin that PostgreSQL assigns to its casts and operators in no set order. */
  static final long FIRST_LOOSE_OID = 10_000;

  record Label(TypeEntry type, int position, EnumLabel label, Numeric sortOrder) {}

  /** {@code method} is {@code f} for a function, and {@code b} where the value stays as it is. */
  record Cast(long oid, SqlType from, SqlType to, SqlCast.Context context, char method) {}

  record Collation(long oid, String name, char provider) {}

  private TypeRows() {}

  static Rows<TypeEntry> types() {
    return Rows.<TypeEntry>of(2000, Inventory::types)
        .byOid("oid", 1, (inventory, oid) -> inventory.type(oid).stream())
        .byName("typname", 1, Inventory::typesNamed)
        .with("oid", TypeEntry::oid)
        .with("typname", TypeEntry::name)
        .with("typnamespace", TypeEntry::schemaOid)
        .role("typowner", TypeEntry::owner)
        .with("typlen", TypeEntry::length)
        .with("typbyval", TypeEntry::isPassedByValue)
        .with("typtype", TypeEntry::kind)
        .with("typcategory", TypeEntry::category)
        .with("typispreferred", one -> one.type().isPreferred())
        .fixed(true, "typisdefined")
        .fixed(',', "typdelim")
        .with("typrelid", TypeEntry::relationOid)
        .with("typelem", one -> one.type().element().map(SqlType::oid).orElse(0))
        .with("typarray", one -> one.type().array().map(SqlType::oid).orElse(0))
        .with(
            "typinput",
            one -> TypeRoutine.of(one.type(), TypeRoutine.Purpose.IN).oid())
        .with(
            "typoutput",
            one -> TypeRoutine.of(one.type(), TypeRoutine.Purpose.OUT).oid())
        .with(
            "typreceive",
            one -> TypeRoutine.of(one.type(), TypeRoutine.Purpose.RECV).oid())
        .with(
            "typsend",
            one -> TypeRoutine.of(one.type(), TypeRoutine.Purpose.SEND).oid())
        .with("typalign", TypeEntry::alignment)
        .with("typstorage", TypeEntry::storage)
        .with(
            "typtypmod",
            one -> one.domain()
                .map(domain -> domain.definition().modifier())
                .orElse(SqlType.NO_MODIFIER))
        .with(
            "typbasetype",
            one -> one.domain().map(domain -> domain.over().oid()).orElse(0))
        .with(
            "typnotnull",
            one ->
                one.domain().filter(domain -> domain.definition().isNotNull()).isPresent())
        .with("typdefaultbin", TypeEntry::defaultValue)
        .with("typdefault", one -> one.defaultValue().map(PrintedSql::plain))
        .with("typcollation", TypeEntry::collation)
        .from("typacl", (one, inventory) -> inventory.rights().items(one.oid()));
  }

  static Rows<Label> labels() {
    return Rows.<Label>of(
            100,
            inventory -> inventory
                .objects(TypeDefinition.KIND)
                .flatMap(object -> labelsOf(inventory, object.oid())))
        .byOid("enumtypid", 5, TypeRows::labelsOf)
        .with("oid", one -> PartOids.of(one.type.oid(), one.position))
        .with("enumtypid", one -> one.type.oid())
        .with("enumsortorder", one -> one.sortOrder)
        .with("enumlabel", one -> one.label.text());
  }

  static Rows<Cast> casts() {
    return Rows.<Cast>of(100, TypeRows::declaredCasts)
        .with("oid", Cast::oid)
        .with("castsource", one -> one.from.oid())
        .with("casttarget", one -> one.to.oid())
        .with("castcontext", one -> Ascii.toLowerCase(one.context.name().charAt(0)))
        .with("castmethod", Cast::method);
  }

  static Rows<Collation> collations() {
    return Rows.of(List.of(
            new Collation(TypeEntry.DEFAULT_COLLATION, "default", 'd'),
            new Collation(950, "C", 'c'),
            new Collation(951, "POSIX", 'c')))
        .with("oid", Collation::oid)
        .with("collname", Collation::name)
        .fixed(Inventory.SYSTEM_SCHEMA, "collnamespace")
        .role("collowner", one -> Inventory.SYSTEM_OWNER)
        .with("collprovider", Collation::provider)
        .fixed(true, "collisdeterministic")
        .fixed(-1, "collencoding")
        .with("collcollate", one -> one.provider == 'd' ? null : one.name)
        .with("collctype", one -> one.provider == 'd' ? null : one.name);
  }

  private static Stream<Label> labelsOf(Inventory inventory, long oid) {
    return inventory.type(oid).stream()
        .flatMap(type -> type.type() instanceof EnumType enumeration
            ? numbered(type, enumeration.labels())
            : Stream.empty());
  }

  /**
   * Tools sort by a {@code real}. If that cannot tell the sort keys apart, the labels are counted.
   */
  private static Stream<Label> numbered(TypeEntry type, List<EnumLabel> labels) {
    boolean keysDiffer = labels.size()
        == labels.stream()
            .map(label -> label.sortKey().toBigDecimal().floatValue())
            .distinct()
            .count();
    return IntStream.range(0, labels.size())
        .mapToObj(i -> new Label(
            type, i, labels.get(i), keysDiffer ? labels.get(i).sortKey() : Numeric.of(i + 1L)));
  }

  private static Stream<Cast> declaredCasts(Inventory inventory) {
    Map<Routine, SqlCast.Context> casts = inventory.catalog().system().casts();
    List<Cast> all = new ArrayList<>();
    casts.keySet().stream()
        .sorted(Comparator.comparing(routine -> routine + " " + routine.result()))
        .forEachOrdered(routine -> all.add(new Cast(
            FIRST_LOOSE_OID + all.size(),
            routine.parameters().get(0),
            routine.result(),
            requireNonNull(casts.get(routine)),
            'f')));
    for (SqlType type : inventory.catalog().system().types()) {
      if (type.base() != type && type.element().isEmpty()) {
        all.add(new Cast(
            FIRST_LOOSE_OID + all.size(), type, type.base(), SqlCast.Context.IMPLICIT, 'b'));
        all.add(new Cast(
            FIRST_LOOSE_OID + all.size(), type.base(), type, SqlCast.Context.IMPLICIT, 'b'));
      }
    }
    return all.stream();
  }
}
