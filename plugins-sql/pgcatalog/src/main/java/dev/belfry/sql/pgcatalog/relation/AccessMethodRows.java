package dev.belfry.sql.pgcatalog.relation;

import static dev.belfry.sql.spi.type.Types.TEXT;

import com.google.common.collect.ImmutableMap;
import dev.belfry.sql.pgcatalog.model.IndexEntry;
import dev.belfry.sql.pgcatalog.model.Inventory;
import dev.belfry.sql.pgcatalog.model.TypeEntry;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How PostgreSQL would store and order a table's values. */
final class AccessMethodRows {
  static final long DEFAULT_TABLESPACE = 1663;

  private static final ImmutableMap<String, Long> METHODS =
      ImmutableMap.of("heap", 2L, "btree", 403L, "hash", 405L, "gin", 2742L, "brin", 3580L);

  /** The default classes of B-trees, by the names of their types. */
  private static final ImmutableMap<String, Long> CLASSES = ImmutableMap.<String, Long>builder()
      .put("anyarray", 10_000L)
      .put("bool", 10_003L)
      .put("bpchar", 10_004L)
      .put("bytea", 10_006L)
      .put("char", 10_007L)
      .put("date", 3122L)
      .put("anyenum", 10_069L)
      .put("float4", 10_012L)
      .put("float8", 3123L)
      .put("int2", 1979L)
      .put("int4", 1978L)
      .put("int8", 3124L)
      .put("interval", 10_022L)
      .put("jsonb", 10_088L)
      .put("name", 10_028L)
      .put("numeric", 3125L)
      .put("oid", 1981L)
      .put("record", 10_034L)
      .put("text", 3126L)
      .put("time", 10_038L)
      .put("timestamp", 3128L)
      .put("timestamptz", 3127L)
      .put("timetz", 10_041L)
      .put("uuid", 10_065L)
      .buildOrThrow();

  /** Under collation C they order as the default ones do, but tools look for them by name. */
  private static final ImmutableMap<String, Long> PATTERN_CLASSES = ImmutableMap.of(
      "text_pattern_ops", 4217L, "varchar_pattern_ops", 4218L, "bpchar_pattern_ops", 4219L);

  record OperatorClass(long oid, String name, SqlType type) {}

  private AccessMethodRows() {}

  static long oidOf(String method) {
    return METHODS.getOrDefault(method, 0L);
  }

  static List<Long> classesOf(IndexEntry index) {
    List<TypeEntry> types = index.keyTypes();
    return IntStream.range(0, types.size())
        .mapToObj(
            i -> PATTERN_CLASSES.getOrDefault(index.classAt(i).strip(), classOf(types.get(i))))
        .toList();
  }

  private static long classOf(TypeEntry type) {
    String name = switch (type.category()) {
      case 'A' -> "anyarray";
      case 'E' -> "anyenum";
      case 'C' -> "record";
      default -> type.type().base().name();
    };
    return CLASSES.getOrDefault(name, 0L);
  }

  static Rows<String> methods() {
    return Rows.of(METHODS.keySet().asList())
        .with("oid", METHODS::get)
        .with("amname", name -> name)
        .with("amtype", name -> name.equals("heap") ? 't' : 'i');
  }

  /** Each is a family of its own. */
  static Rows<OperatorClass> classes() {
    return ofTypes("opc")
        .with("opcfamily", OperatorClass::oid)
        .with("opcintype", one -> one.type.oid())
        .with("opcdefault", one -> !PATTERN_CLASSES.containsKey(one.name));
  }

  static Rows<OperatorClass> families() {
    return ofTypes("opf");
  }

  static Rows<String> tablespaces() {
    return Rows.of(List.of("pg_default"))
        .fixed(DEFAULT_TABLESPACE, "oid")
        .with("spcname", name -> name)
        .role("spcowner", name -> Inventory.SYSTEM_OWNER);
  }

  private static Stream<OperatorClass> all(Inventory inventory) {
    return Stream.concat(
        CLASSES.entrySet().stream()
            .flatMap(one -> inventory.catalog().system().type(one.getKey()).stream()
                .map(type -> new OperatorClass(
                    one.getValue(), type.name().replaceFirst("^any", "") + "_ops", type))),
        PATTERN_CLASSES.entrySet().stream()
            .map(one -> new OperatorClass(
                one.getValue(),
                one.getKey(),
                one.getKey().startsWith("bpchar") ? Types.BPCHAR : TEXT)));
  }

  private static Rows<OperatorClass> ofTypes(String prefix) {
    return Rows.<OperatorClass>of(CLASSES.size(), AccessMethodRows::all)
        .with("oid", OperatorClass::oid)
        .fixed(oidOf("btree"), prefix + "method")
        .with(prefix + "name", OperatorClass::name)
        .fixed(Inventory.SYSTEM_SCHEMA, prefix + "namespace")
        .role(prefix + "owner", type -> Inventory.SYSTEM_OWNER);
  }
}
