/** The failures that only SQL has. */
@NullMarked
package dev.belfry.sql.error;

import org.jspecify.annotations.NullMarked;
