/**
 * Compiles expressions into closures over a {@link dev.belfry.sql.executor.expression.Frame}, which
 * is the state of one run.
 */
@Export(attribute = "x-friends:='dev.belfry.sql.live,dev.belfry.sql'")
@Version("1.0.0")
@NullMarked
package dev.belfry.sql.executor.expression;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
