package dev.belfry.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What follows OVER.
 *
 * @param base the window of the WINDOW clause that it builds on
 * @param isReference whether it is just that name, without parentheses
 */
public record WindowClause(
    @Nullable String base,
    boolean isReference,
    List<Expression> partitionBy,
    List<Query.Order> orderBy,
    @Nullable WindowFrame<Expression> frame) {}
