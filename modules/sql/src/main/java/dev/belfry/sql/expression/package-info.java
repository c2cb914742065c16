/**
 * Gives terms their meaning: resolves names, picks types and operators by PostgreSQL's rules, and
 * yields closures that evaluate against a {@link dev.belfry.sql.expression.Frame}.
 */
@NullMarked
package dev.belfry.sql.expression;

import org.jspecify.annotations.NullMarked;
