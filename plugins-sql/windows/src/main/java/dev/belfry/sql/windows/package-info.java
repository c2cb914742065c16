/** The window functions. */
@NullMarked
package dev.belfry.sql.windows;

import org.jspecify.annotations.NullMarked;
