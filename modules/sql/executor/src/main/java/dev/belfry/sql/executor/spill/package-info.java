/**
 * Whatever holds rows. Each holder keeps them in memory while {@code work_mem} and the engine's
 * budget allow, and otherwise in the statement's one temporary file. All is given back with the
 * holder's frame at the latest.
 */
@Export(attribute = "x-friends:='dev.belfry.sql.live,dev.belfry.sql'")
@Version("1.0.0")
@NullMarked
package dev.belfry.sql.executor.spill;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
