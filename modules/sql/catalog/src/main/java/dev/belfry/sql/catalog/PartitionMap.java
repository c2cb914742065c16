package dev.belfry.sql.catalog;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.Column;
import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.sql.catalog.PartitionBound.Sort;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.PartitionSyntax.Strategy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells which of a table's own partitions a key belongs to. Immutable. */
public final class PartitionMap {
  /** The OID that stands for no partition. */
  public static final long NONE = 0;

  /** A value of the key, or what a bound has in the place of one. */
  private record Point(Sort sort, @Nullable Object value) {
    static Point of(@Nullable Object value) {
      return new Point(value == null ? Sort.NULL : Sort.VALUE, value);
    }
  }

  /** A list's value has no {@code end}. */
  private record Span(List<Point> end, long oid) {}

  private final Strategy strategy;
  private final int[] positions;
  private final List<SqlType> types;
  private final TreeMap<List<Point>, Span> spans = new TreeMap<>(this::compare);

  /** The OIDs by modulus, and then by remainder. */
  private final Map<Integer, Map<Integer, Long>> residues = new HashMap<>();

  private final List<Long> all = new ArrayList<>();
  private long fallback = NONE;

  private PartitionMap(Partitioning partitioning, Table table, StatementCatalog catalog) {
    strategy = partitioning.strategy();
    positions = partitioning.keyOf(table).stream().mapToInt(table::position).toArray();
    types = partitioning.keyOf(table).stream().map(catalog::typeOf).toList();
  }

  /**
   * Nothing unless the table is partitioned. A plan holds while its partitions stay. Fails if their
   * bounds overlap.
   */
  public static Optional<PartitionMap> of(long tableOid, StatementCatalog catalog) {
    return empty(tableOid, catalog).map(map -> {
      Partitioning.partitionsOf(catalog.reader(), tableOid).forEach(map::add);
      return map;
    });
  }

  private static Optional<PartitionMap> empty(long tableOid, StatementCatalog catalog) {
    return Partitioning.of(catalog.reader(), tableOid)
        .map(partitioning ->
            new PartitionMap(partitioning, catalog.table(tableOid, false).get(0).table(), catalog));
  }

  /** What the rows of a table must pass because it is a partition. */
  public static Predicate<Row> constraintOf(long tableOid, StatementCatalog catalog) {
    PartitionBound bound = PartitionBound.of(catalog.reader(), tableOid).orElse(null);
    if (bound == null) {
      return row -> true;
    }
    PartitionMap map = empty(bound.parentOid(), catalog).orElseThrow();
    // Only what a default partition takes depends on the others.
    (bound.isDefault()
            ? Partitioning.partitionsOf(catalog.reader(), bound.parentOid())
            : List.of(bound))
        .forEach(map::add);
    return constraintOf(bound.parentOid(), catalog).and(row -> map.route(row) == tableOid);
  }

  public static boolean canHash(Column<?> column) {
    return PartitionHash.TYPES.contains(column.type());
  }

  /** The OIDs of all, in the order of their bounds. */
  public List<Long> partitions() {
    return Stream.concat(spans.values().stream().map(Span::oid), all.stream())
        .distinct()
        .toList();
  }

  public long defaultPartition() {
    return fallback;
  }

  /** The position in the table of a column of the key. */
  public int position(int part) {
    return positions[part];
  }

  public List<SqlType> types() {
    return types;
  }

  /** The partition for a row of the table, or of any partition; else {@link #NONE}. */
  public long route(Row row) {
    List<@Nullable Object> key = new ArrayList<>(positions.length);
    for (int part = 0; part < positions.length; part++) {
      key.add(types.get(part).fromEngine(row.get(positions[part])));
    }
    return route(key);
  }

  /** The same for the values of a key. */
  public long route(List<@Nullable Object> key) {
    if (strategy == Strategy.HASH) {
      long hash = PartitionHash.of(key);
      for (Map.Entry<Integer, Map<Integer, Long>> same : residues.entrySet()) {
        Long oid = same.getValue().get((int) Long.remainderUnsigned(hash, same.getKey()));
        if (oid != null) {
          return oid;
        }
      }
      return NONE;
    }
    List<Point> point = key.stream().map(Point::of).toList();
    Map.Entry<List<Point>, Span> floor = spans.floorEntry(point);
    boolean isInside = floor != null
        && (strategy == Strategy.LIST
            ? compare(floor.getKey(), point) == 0
            : key.stream().allMatch(Objects::nonNull) && compare(point, floor.getValue().end) < 0);
    return isInside ? requireNonNull(floor).getValue().oid : fallback;
  }

  /** Those that may have rows whose key starts with a value below this one, or else above it. */
  public List<Long> beyond(Object value, boolean below, boolean orEqual) {
    if (strategy == Strategy.HASH) {
      return all;
    }
    List<Point> point = List.of(Point.of(value));
    boolean isLonger = positions.length > 1; // The end of such a range may hold its first value.
    List<Long> found = new ArrayList<>(List.of(fallback));
    spans.forEach((start, span) -> {
      boolean isOpenEnd = !below && strategy == Strategy.RANGE;
      int sign = compare(point, isOpenEnd ? span.end : start) * (below ? 1 : -1);
      if (sign > 0 || (sign == 0 && orEqual && (!isOpenEnd || isLonger))) {
        found.add(span.oid);
      }
    });
    return found;
  }

  /** Fails if the bound is empty, or meets that of another partition. */
  private void add(PartitionBound bound) {
    long oid = bound.tableOid();
    if (bound.isDefault()) {
      require(fallback == NONE, "the table already has a default partition");
      fallback = oid;
    } else if (strategy == Strategy.HASH) {
      addResidue(
          Integer.parseInt(bound.from().get(0).text()),
          Integer.parseInt(bound.from().get(1).text()),
          oid);
    } else if (strategy == Strategy.LIST) {
      for (PartitionBound.Datum value : bound.from()) {
        Span other = spans.put(points(List.of(value)), new Span(List.of(), oid));
        require(other == null || other.oid == oid, "another partition has one of these values");
      }
    } else {
      List<Point> start = points(bound.from());
      List<Point> end = points(bound.to());
      require(compare(start, end) < 0, "the partition's range is empty");
      Map.Entry<List<Point>, Span> before = spans.lowerEntry(end);
      require(
          before == null || compare(before.getValue().end, start) <= 0,
          "the range overlaps that of another partition");
      spans.put(start, new Span(end, oid));
    }
    all.add(oid);
  }

  private void addResidue(int modulus, int remainder, long oid) {
    residues.forEach((other, taken) -> {
      require(
          Math.max(modulus, other) % Math.min(modulus, other) == 0,
          "each modulus must divide the larger ones");
      require(
          other <= modulus
              ? !taken.containsKey(remainder % other)
              : taken.keySet().stream().noneMatch(one -> one % modulus == remainder),
          "another partition has this remainder");
    });
    residues.computeIfAbsent(modulus, any -> new HashMap<>()).put(remainder, oid);
  }

  private List<Point> points(List<PartitionBound.Datum> bound) {
    List<Point> points = new ArrayList<>();
    for (PartitionBound.Datum datum : bound) {
      points.add(
          datum.sort() == Sort.VALUE
              ? Point.of(types.get(points.size()).parse(datum.text(), PartitionBound.TEXTS))
              : new Point(datum.sort(), null));
    }
    return points;
  }

  /** As far as the first goes. */
  private int compare(List<Point> one, List<Point> other) {
    for (int part = 0; part < one.size(); part++) {
      Point left = one.get(part);
      Point right = other.get(part);
      if (left.value == null || right.value == null) {
        return left.sort.compareTo(right.sort);
      }
      int sign = types.get(part).order().orElseThrow().compare(left.value, right.value);
      if (sign != 0) {
        return Integer.signum(sign);
      }
    }
    return 0;
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw SqlError.BAD_OBJECT_DEFINITION.because(otherwise);
    }
  }
}
