/**
 * PL/pgSQL. A body is parsed once for each session into {@code Step}s, which know their variables
 * by number. Every expression is a statement of SQL that keeps its plan.
 */
@NullMarked
package dev.belfry.sql.plpgsql;

import org.jspecify.annotations.NullMarked;
