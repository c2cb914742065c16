/** The extensions that are installed. */
@NullMarked
package dev.belfry.sql.extension;

import org.jspecify.annotations.NullMarked;
