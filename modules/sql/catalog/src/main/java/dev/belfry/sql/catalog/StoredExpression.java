package dev.belfry.sql.catalog;

import java.util.List;

/**
 * An expression that a definition keeps.
 *
 * @param text SQL, in which the table's columns have their bare names; in a trigger's condition,
 *     {@code old.} or {@code new.} comes first
 * @param names what its other names mean; bind it through {@code Binder.storedExpression}
 * @param columns the numbers of those that it reads
 * @param objects the OIDs of the functions, types and sequences that it needs
 */
public record StoredExpression(
    String text, List<Integer> columns, List<Long> objects, FixedNames names) {}
