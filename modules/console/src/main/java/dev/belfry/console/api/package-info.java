/**
 * The JSON that the pages read and post. Everything comes from the public API, and every answer has
 * a bounded size. Nothing runs between requests but a live tail, a swap or a query that a page
 * began.
 */
@NullMarked
package dev.belfry.console.api;

import org.jspecify.annotations.NullMarked;
