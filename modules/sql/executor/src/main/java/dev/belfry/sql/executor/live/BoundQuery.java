package dev.belfry.sql.executor.live;

import dev.belfry.api.CatalogObject;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.Planner;
import dev.belfry.sql.planner.bound.Select;
import dev.belfry.sql.planner.bound.VariableFactory;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;

/**
 * A query in the names and extensions of one moment, with what planning it takes.
 *
 * @param relations the tables and views that it names, directly or through a view
 */
public record BoundQuery(
    Select select,
    List<SqlType> parameters,
    List<CatalogObject> relations,
    VariableFactory variables,
    Planner planner,
    StatementCatalog catalog) {}
