package dev.belfry.sql.planner.deparse;

import java.util.List;
import java.util.function.Consumer;

/** A text whose clauses start lines, at an indentation that follows their nesting. */
final class Layout {
  static final int QUERY = 8;
  static final int ITEM = 4;

  private final StringBuilder out = new StringBuilder();
  int level;

  Layout add(String text) {
    out.append(text);
    return this;
  }

  boolean endsWith(String text) {
    return out.indexOf(text, Math.max(0, out.length() - text.length())) >= 0;
  }

  /** Starts a line, so much further in than the level. */
  Layout line(int extra, String text) {
    while (!out.isEmpty() && out.charAt(out.length() - 1) == ' ') {
      out.setLength(out.length() - 1);
    }
    return add("\n" + " ".repeat(Math.max(0, level) + extra) + text);
  }

  /** Starts a line for a clause of the query that is being printed. */
  Layout clause(int extra, String text) {
    level -= QUERY;
    line(extra, text);
    level += QUERY;
    return this;
  }

  <T> Layout list(List<T> items, String separator, Consumer<T> printer) {
    for (int i = 0; i < items.size(); i++) {
      add(i == 0 ? "" : separator);
      printer.accept(items.get(i));
    }
    return this;
  }

  @Override
  public String toString() {
    return out.toString();
  }
}
