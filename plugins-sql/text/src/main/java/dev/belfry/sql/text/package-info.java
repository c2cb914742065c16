/** The operators and functions of texts and byte strings. */
@NullMarked
package dev.belfry.sql.text;

import org.jspecify.annotations.NullMarked;
