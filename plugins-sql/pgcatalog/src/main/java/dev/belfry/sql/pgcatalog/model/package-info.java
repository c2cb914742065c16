/**
 * A database's objects as PostgreSQL would describe them. Each is made for one look, and dropped.
 */
@NullMarked
package dev.belfry.sql.pgcatalog.model;

import org.jspecify.annotations.NullMarked;
