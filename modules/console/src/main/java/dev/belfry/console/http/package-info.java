/** Responses and refusals, for the other packages. */
@NullMarked
package dev.belfry.console.http;

import org.jspecify.annotations.NullMarked;
