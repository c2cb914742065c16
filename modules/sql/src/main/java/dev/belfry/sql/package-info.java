/**
 * SQL in the steps of PostgreSQL's protocol. It is exported to the gateway, the shell and the
 * console alone, and no release promises these types: applications use {@code dev.belfry.sql.api}.
 *
 * <p>Start at {@link dev.belfry.sql.SqlSession}. A statement is parsed ({@code syntax}), has its
 * names and types resolved ({@code expression}), and becomes a plan that calls the API
 * ({@code plan}).
 */
@Export(attribute = "x-friends:='dev.belfry.console,dev.belfry.pgwire,dev.belfry.shell'")
@Version("1.0.0")
@NullMarked
package dev.belfry.sql;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
