/**
 * The last stage: compiles a plan into an {@link dev.belfry.sql.executor.Executable}, which runs
 * any number of times.
 */
@Export(attribute = "x-friends:='dev.belfry.sql.live,dev.belfry.sql'")
@Version("1.0.0")
@NullMarked
package dev.belfry.sql.executor;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
