/**
 * Plans: trees of steps that pass rows upwards. A step names its columns by variables that are
 * unique in the statement, so it may have any number of inputs.
 */
@Export(attribute = "x-friends:='dev.belfry.sql.executor,dev.belfry.sql.live,dev.belfry.sql'")
@Version("1.0.0")
@NullMarked
package dev.belfry.sql.planner.plan;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
