/** A registry plugin that wakes every listener of the sender's database. */
@NullMarked
package dev.belfry.registry.database;

import org.jspecify.annotations.NullMarked;
