package dev.belfry.sql.pgcatalog.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.belfry.sql.spi.SystemRelation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A system relation's entry in {@code relations.txt}.
 *
 * @param required the names of the columns that are never NULL
 */
public record RelationShape(
    String schema,
    String name,
    long oid,
    boolean isView,
    List<SystemRelation.Attribute> columns,
    Set<String> required) {
  /** The column that a table has beside those of {@code *}. */
  public static final String TABLE_OID = "tableoid";

  private static final com.google.common.base.Splitter WORDS = com.google.common.base.Splitter.on(
          com.google.common.base.CharMatcher.whitespace())
      .omitEmptyStrings();
  private static final ImmutableMap<Long, RelationShape> BY_OID =
      Maps.uniqueIndex(read(), RelationShape::oid);
  private static final com.google.common.collect.ImmutableListMultimap<String, RelationShape>
      BY_NAME = com.google.common.collect.Multimaps.index(BY_OID.values(), RelationShape::name);

  public static Collection<RelationShape> all() {
    return BY_OID.values();
  }

  static Optional<RelationShape> of(long oid) {
    return Optional.ofNullable(BY_OID.get(oid));
  }

  /** The OID by which other relations say that an object is a row of this one. */
  public static long oidOf(String name) {
    return BY_NAME.get(name).get(0).oid;
  }

  private static List<RelationShape> read() {
    try {
      String text = com.google.common.io.Resources.toString(
          requireNonNull(RelationShape.class.getResource("relations.txt")), UTF_8);
      return com.google.common.base.Splitter.on("\n\n")
          .splitToStream(text)
          .filter(entry -> !entry.startsWith("#"))
          .map(RelationShape::parse)
          .toList();
    } catch (java.io.IOException e) {
      throw new java.io.UncheckedIOException(e);
    }
  }

  private static RelationShape parse(String entry) {
    List<String> words = WORDS.splitToList(entry);
    boolean isView = words.get(0).equals("view");
    List<SystemRelation.Attribute> columns = new ArrayList<>();
    Set<String> required = new HashSet<>();
    for (String word : words.subList(4, words.size())) {
      String name = word.substring(0, word.indexOf(':'));
      boolean isRequired = word.endsWith("!");
      columns.add(new SystemRelation.Attribute(
          name, word.substring(name.length() + 1, word.length() - (isRequired ? 1 : 0)), true));
      if (isRequired) {
        required.add(name);
      }
    }
    if (!isView) {
      columns.add(new SystemRelation.Attribute(TABLE_OID, "oid", false));
    }
    return new RelationShape(
        words.get(1), words.get(2), Long.parseLong(words.get(3)), isView, columns, required);
  }
}
