package dev.belfry.sql.spi.type;

import dev.belfry.api.Numeric;

/**
 * A value of an {@link EnumType}.
 *
 * @param sortKey its place among the labels, which it keeps for life
 */
public record EnumLabel(String text, Numeric sortKey) {}
