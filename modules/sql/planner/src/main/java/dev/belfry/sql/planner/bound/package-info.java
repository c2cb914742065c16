/**
 * Statements and expressions whose names and types are resolved: immutable trees of records, which
 * {@link dev.belfry.sql.planner.bound.SqlPrinter} prints back as SQL.
 */
@Export(attribute = "x-friends:='dev.belfry.sql.executor,dev.belfry.sql.live,dev.belfry.sql'")
@Version("1.0.0")
@NullMarked
package dev.belfry.sql.planner.bound;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
