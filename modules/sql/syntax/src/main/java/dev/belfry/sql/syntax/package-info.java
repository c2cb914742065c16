/**
 * The first stage: turns text into statements, by a hand-written lexer and recursive descent. It
 * knows no table, type or function. Syntax that PostgreSQL has and Belfry lacks is refused here, by
 * name.
 */
@Export(
    attribute =
        "x-friends:='dev.belfry.sql.catalog,dev.belfry.sql.pgcatalog,dev.belfry.sql.planner,dev.belfry.sql.executor,dev.belfry.sql.live,dev.belfry.sql'")
@Version("1.0.0")
@NullMarked
package dev.belfry.sql.syntax;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
