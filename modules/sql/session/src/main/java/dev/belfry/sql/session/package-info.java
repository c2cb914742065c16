/**
 * SQL in the steps of PostgreSQL's protocol, for the gateway, the shell and the console alone:
 * applications use {@code dev.belfry.sql.api}. Start at {@link dev.belfry.sql.session.SqlSession}.
 */
@Export(
    attribute = "x-friends:='dev.belfry.console,dev.belfry.jdbc,dev.belfry.pgwire,"
        + "dev.belfry.protocol,dev.belfry.shell'")
@Version("1.0.0")
@NullMarked
package dev.belfry.sql.session;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
