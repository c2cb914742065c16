/** The functions of enums and rows, and the casts of object identifiers. */
@NullMarked
package dev.belfry.sql.types;

import org.jspecify.annotations.NullMarked;
