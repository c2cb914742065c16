package dev.belfry.sql.syntax;

import org.jspecify.annotations.Nullable;

/**
 * A key of CREATE INDEX.
 *
 * @param operatorClass changes nothing, since each type has one order
 */
public record IndexKey(Query.Order order, @Nullable String operatorClass) {}
