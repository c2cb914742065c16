/** The types json, jsonb and jsonpath, with their operators and functions. */
@NullMarked
package dev.belfry.sql.json;

import org.jspecify.annotations.NullMarked;
