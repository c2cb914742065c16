/** The functions that make UUIDs. */
@NullMarked
package dev.belfry.sql.uuid;

import org.jspecify.annotations.NullMarked;
