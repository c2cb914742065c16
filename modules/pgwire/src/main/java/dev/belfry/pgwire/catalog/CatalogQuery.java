package dev.belfry.pgwire.catalog;

import dev.belfry.pgwire.message.Heading;
import dev.belfry.pgwire.message.WireType;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A query that has been recognised.
 *
 * @param answer makes the rows from the parameters' values, and may block
 */
public record CatalogQuery(
    List<WireType> parameters,
    List<Heading> headings,
    Function<List<@Nullable Object>, List<List<@Nullable Object>>> answer) {}
