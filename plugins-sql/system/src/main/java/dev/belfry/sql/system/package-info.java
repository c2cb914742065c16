/** The functions that tell of the session and change its settings. */
@NullMarked
package dev.belfry.sql.system;

import org.jspecify.annotations.NullMarked;
