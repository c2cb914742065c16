/**
 * SQL for Java, the shell and the gateway. Start at {@link dev.belfry.sql.SqlSession}. A statement
 * is parsed ({@code syntax}), has its names and types resolved ({@code expression}), and becomes a
 * plan that calls the API ({@code plan}).
 */
@Export
@Version("1.0.0")
@NullMarked
package dev.belfry.sql;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
