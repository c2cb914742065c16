package dev.belfry.sql.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Set;
import java.util.regex.Pattern;

/** How names are written in a statement. */
public final class Names {
  /** The words that name nothing unless they are quoted. */
  static final Set<String> RESERVED = TokenStream.words("""
          all analyse analyze and any array as asc asymmetric authorization binary both case cast
          check collate column concurrently constraint create cross current_catalog current_date
          current_role current_schema current_time current_timestamp current_user default deferrable
          desc distinct do else end except false fetch for foreign freeze from full grant group
          having ilike in initially inner intersect into is isnull join lateral leading left like
          limit localtime localtimestamp natural not notnull null offset on only or order outer
          overlaps placing primary references returning right select session_user similar some
          symmetric system_user table tablesample then to trailing true union unique user using
          variadic verbose when where window with""");

  /** These may name a column, but a result only after AS: each could also go on with the value. */
  static final Set<String> NO_BARE_ALIASES = TokenStream.words("""
          char character day filter hour minute month over precision second varying within without
          year""");

  /** Functions that are called without parentheses. */
  static final Set<String> BARE_CALLS = TokenStream.words("""
          current_timestamp localtimestamp current_date current_user session_user user current_role
          current_schema current_catalog current_time localtime""");

  private static final int MAX_BYTES = 63;
  private static final Pattern PLAIN = Pattern.compile("[a-z_][a-z0-9_]*");

  private Names() {}

  /** The name, in quotes if it would not be read as itself without them. */
  public static String spelled(String name) {
    return PLAIN.matcher(name).matches()
            && !RESERVED.contains(name)
            && !StandardSyntax.NO_PLAIN_CALLS.contains(name)
        ? name
        : '"' + name.replace("\"", "\"\"") + '"';
  }

  /** Whether this function is called without parentheses, as {@code current_date} is. */
  public static boolean isBareCall(String function) {
    return BARE_CALLS.contains(function);
  }

  /** Cuts a name to PostgreSQL's length, between characters. */
  public static String truncated(String name) {
    if (name.length() <= MAX_BYTES / 3) {
      return name;
    }
    byte[] bytes = name.getBytes(UTF_8);
    int end = Math.min(bytes.length, MAX_BYTES);
    while (end < bytes.length && (bytes[end] & 0xC0) == 0x80) {
      end--;
    }
    return new String(bytes, 0, end, UTF_8);
  }
}
