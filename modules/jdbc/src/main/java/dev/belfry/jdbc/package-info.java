/** JDBC for an engine in this process. Start at {@link dev.belfry.jdbc.BelfryDriver}. */
@Export
@Version("1.0.0")
@NullMarked
package dev.belfry.jdbc;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
