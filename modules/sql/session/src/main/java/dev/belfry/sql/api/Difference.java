package dev.belfry.sql.api;

import dev.belfry.sql.session.LiveFeed;
import java.util.List;

/**
 * How the result of a {@link LiveQuery} has changed. A row that is there several times is listed as
 * often, and an update is a deletion and an insertion. Immutable.
 */
public final class Difference {

  private final List<LiveRow> deleted;
  private final List<LiveRow> inserted;
  private final long commitNumber;

  Difference(List<String> columns, LiveFeed.Change change) {
    this.deleted =
        change.deleted().stream().map(row -> new LiveRow(columns, row)).toList();
    this.inserted =
        change.inserted().stream().map(row -> new LiveRow(columns, row)).toList();
    this.commitNumber = change.commitNumber();
  }

  /** The rows that have left the result. Apply them first. */
  public List<LiveRow> deleted() {
    return deleted;
  }

  /** The rows that have come into it. */
  public List<LiveRow> inserted() {
    return inserted;
  }

  /** The commit as of which the result is exact once this is applied. */
  public long commitNumber() {
    return commitNumber;
  }

  @Override
  public String toString() {
    return "deleted " + deleted + ", inserted " + inserted;
  }
}
