package dev.belfry.api;

import java.math.BigInteger;

/**
 * Tells a stored row from the others of its table, also if that has no primary key. It holds until
 * the row's key or the table's definition changes. {@link ReadTransaction#get} takes it in place of
 * a key.
 */
public record RowAddress(BigInteger number) {}
