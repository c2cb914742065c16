package dev.belfry.sql.pgcatalog.model;

import java.util.stream.LongStream;

/**
 * Numbers the parts that are no objects in Belfry: a column's default, its NOT NULL and an enum's
 * label. The numbers lie above those of all objects. Wholes whose OIDs differ by a multiple of
 * 2<sup>20</sup> share them, since no more fits into an OID.
 */
public final class PartOids {
  private static final long FIRST = 1L << 28;
  private static final long WHOLES = 1L << 20;
  private static final long PARTS = 1792;

  private PartOids() {}

  public static long of(long wholeOid, int number) {
    return FIRST + wholeOid % WHOLES * PARTS + number;
  }

  /** The OIDs that a part's whole may have. */
  static LongStream wholesOf(long oid) {
    return oid < FIRST
        ? LongStream.empty()
        : LongStream.iterate(
            (oid - FIRST) / PARTS, whole -> whole < FIRST, whole -> whole + WHOLES);
  }
}
