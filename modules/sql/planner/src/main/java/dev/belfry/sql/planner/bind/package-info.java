/**
 * The second stage: gives a syntax tree its meaning, by PostgreSQL's rules for names, overloads,
 * casts and parameters.
 */
@Export(attribute = "x-friends:='dev.belfry.sql.executor,dev.belfry.sql'")
@Version("1.0.0")
@NullMarked
package dev.belfry.sql.planner.bind;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
