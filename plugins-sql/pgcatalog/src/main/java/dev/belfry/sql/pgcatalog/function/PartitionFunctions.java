package dev.belfry.sql.pgcatalog.function;

import static dev.belfry.sql.spi.Volatility.STABLE;

import dev.belfry.sql.pgcatalog.model.Inventory;
import dev.belfry.sql.pgcatalog.model.Partitions;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.OfType;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTableFunction;
import dev.belfry.sql.spi.SqlTraits;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Walks the trees of partitioned tables and indexes. Any other relation is in no tree. */
@SqlTraits(volatility = STABLE)
public final class PartitionFunctions {
  record Ancestor(@OfType("regclass") long relid) {}

  record Member(
      @OfType("regclass") long relid,
      @OfType("regclass") @Nullable Long parentrelid,
      boolean isleaf,
      int level) {}

  private PartitionFunctions() {}

  /** The relation itself comes first. */
  @SqlTableFunction
  static Iterator<Ancestor> pgPartitionAncestors(
      @OfType("regclass") long oid, CallContext context) {
    return Inventory.with(
        context,
        inventory -> ancestors(oid, inventory).map(Ancestor::new).toList().iterator());
  }

  @SqlFunction
  static @OfType("regclass") @Nullable Long pgPartitionRoot(
      @OfType("regclass") long oid, CallContext context) {
    return Inventory.find(
        context, inventory -> ancestors(oid, inventory).reduce((below, above) -> above));
  }

  /** Level by level. */
  @SqlTableFunction
  static Iterator<Member> pgPartitionTree(@OfType("regclass") long oid, CallContext context) {
    return Inventory.with(context, inventory -> {
      List<Member> members = new ArrayList<>();
      List<Partitions> level = member(oid, inventory).stream().toList();
      for (int depth = 0; !level.isEmpty(); depth++) {
        for (Partitions one : level) {
          members.add(new Member(
              one.relation().oid(), one.parentOid().orElse(null), !one.isPartitioned(), depth));
        }
        level = level.stream().flatMap(Partitions::below).toList();
      }
      return members.iterator();
    });
  }

  private static Stream<Long> ancestors(long oid, Inventory inventory) {
    return Stream.iterate(
            member(oid, inventory),
            Optional::isPresent,
            one -> one.flatMap(Partitions::parentOid).flatMap(parent -> member(parent, inventory)))
        .flatMap(Optional::stream)
        .map(one -> one.relation().oid());
  }

  private static Optional<Partitions> member(long oid, Inventory inventory) {
    return inventory
        .relation(oid)
        .map(Partitions::new)
        .filter(one -> one.isPartitioned() || one.parentOid().isPresent());
  }
}
