package dev.belfry.sql.catalog;

import com.google.common.collect.Lists;
import java.util.List;

/** SQL as PostgreSQL prints it: with all its parentheses, and with only those that it needs. */
public record PrintedSql(String plain, String pretty) {
  public static PrintedSql of(String text) {
    return new PrintedSql(text, text);
  }

  /** A list. */
  public static PrintedSql joining(List<PrintedSql> items) {
    return new PrintedSql(
        String.join(", ", Lists.transform(items, PrintedSql::plain)),
        String.join(", ", Lists.transform(items, PrintedSql::pretty)));
  }

  public String text(boolean isPretty) {
    return isPretty ? pretty : plain;
  }
}
