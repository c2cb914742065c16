/**
 * Takes a bound statement through the stages that make its plan. Start at
 * {@link dev.belfry.sql.planner.Planner}.
 */
@Export(attribute = "x-friends:='dev.belfry.sql.executor,dev.belfry.sql.live,dev.belfry.sql'")
@Version("1.0.0")
@NullMarked
package dev.belfry.sql.planner;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
