/**
 * Prints bound trees in PostgreSQL's layout, for {@code pg_get_viewdef} and its kin. Tools compare
 * that text with what they expect, and {@code pg_dump} hands it to another server.
 */
@org.osgi.annotation.bundle.Export(attribute = "x-friends:='dev.belfry.sql'")
@org.osgi.annotation.versioning.Version("1.0.0")
@NullMarked
package dev.belfry.sql.planner.deparse;

import org.jspecify.annotations.NullMarked;
