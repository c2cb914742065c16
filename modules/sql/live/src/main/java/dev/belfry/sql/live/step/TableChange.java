package dev.belfry.sql.live.step;

import dev.belfry.api.Row;

/** A row that a table has gained, with the weight 1, or lost, with -1. */
public record TableChange(long tableOid, Row row, int weight) {}
