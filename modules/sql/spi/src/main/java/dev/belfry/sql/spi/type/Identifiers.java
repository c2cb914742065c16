package dev.belfry.sql.spi.type;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import java.util.Set;
import java.util.regex.Pattern;

/** Writes names as PostgreSQL prints them. */
public final class Identifiers {
  /** The words that somewhere in a statement cannot be a name unless they are quoted. */
  private static final ImmutableSet<String> KEYWORDS =
      ImmutableSet.copyOf(Splitter.on(CharMatcher.whitespace()).split("""
          all analyse analyze and any array as asc asymmetric authorization between bigint binary
          bit boolean both case cast char character check coalesce collate collation column
          concurrently constraint create cross current_catalog current_date current_role
          current_schema current_time current_timestamp current_user dec decimal default
          deferrable desc distinct do else end except exists extract false fetch float for foreign
          freeze from full grant greatest group grouping having ilike in initially inner inout int
          integer intersect interval into is isnull join json json_array json_arrayagg json_exists
          json_object json_objectagg json_query json_scalar json_serialize json_table json_value
          lateral leading least left like limit localtime localtimestamp merge_action national
          natural nchar none normalize not notnull null nullif numeric offset on only or order out
          outer overlaps overlay placing position precision primary real references returning
          right row select session_user setof similar smallint some substring symmetric
          system_user table tablesample then time timestamp to trailing treat trim true union
          unique user using values varchar variadic verbose when where window with xmlattributes
          xmlconcat xmlelement xmlexists xmlforest xmlnamespaces xmlparse xmlpi xmlroot
          xmlserialize xmltable"""));

  private static final Pattern PLAIN = Pattern.compile("[a-z_][a-z0-9_]*+");

  private Identifiers() {}

  /** The words that {@link #spelled} puts in quotes though they are plain. */
  public static Set<String> keywords() {
    return KEYWORDS;
  }

  /** The name, in quotes if it would not be read as itself without them. */
  public static String spelled(String name) {
    return PLAIN.matcher(name).matches() && !KEYWORDS.contains(name)
        ? name
        : '"' + name.replace("\"", "\"\"") + '"';
  }
}
