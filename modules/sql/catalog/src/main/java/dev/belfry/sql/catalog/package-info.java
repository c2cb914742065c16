/**
 * What the names in a statement can mean. A {@link dev.belfry.sql.catalog.Catalog} has the types
 * and routines of the extensions that serve at one moment, and never changes. A statement looks
 * into one through a {@link dev.belfry.sql.catalog.StatementCatalog}, which also finds its tables
 * and notes what it uses.
 */
@Export(
    attribute =
        "x-friends:='dev.belfry.sql.planner,dev.belfry.sql.executor,dev.belfry.sql.pgcatalog,dev.belfry.sql.live,dev.belfry.sql'")
@Version("1.0.0")
@NullMarked
package dev.belfry.sql.catalog;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
