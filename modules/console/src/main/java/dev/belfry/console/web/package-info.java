/** The pages with their scripts and styles, and the routes for metrics and health. */
@NullMarked
package dev.belfry.console.web;

import org.jspecify.annotations.NullMarked;
