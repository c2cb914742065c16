/**
 * Answers to the queries that psql and drivers put to PostgreSQL's system catalog. Belfry has no
 * such tables and cannot join, so each query is recognised by how it begins and what it reads.
 */
@NullMarked
package dev.belfry.pgwire.catalog;

import org.jspecify.annotations.NullMarked;
