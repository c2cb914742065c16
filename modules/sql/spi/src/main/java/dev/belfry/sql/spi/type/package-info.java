/**
 * SQL's types. Each reads, prints and orders its own values; see
 * {@link dev.belfry.sql.spi.type.SqlType}.
 */
@Export
@Version("1.0.0")
@NullMarked
package dev.belfry.sql.spi.type;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
