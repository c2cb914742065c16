/**
 * Turns text into statements, by a hand-written lexer and recursive descent. It knows no table and
 * no type's values. What PostgreSQL has and Belfry lacks is refused here, by name.
 */
@NullMarked
package dev.belfry.sql.syntax;

import org.jspecify.annotations.NullMarked;
