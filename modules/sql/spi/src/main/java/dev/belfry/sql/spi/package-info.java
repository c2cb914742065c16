/**
 * How a bundle adds functions, operators, casts, types and languages to SQL. Start at
 * {@link dev.belfry.sql.spi.SqlExtension}.
 */
@Export
@Version("1.0.0")
@NullMarked
package dev.belfry.sql.spi;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
