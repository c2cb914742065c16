package dev.belfry.sql.syntax;

/** Under which values of {@code session_replication_role} a trigger fires. */
public enum TriggerState {
  ORIGIN,
  REPLICA,
  ALWAYS,
  DISABLED;

  public boolean fires(boolean inReplica) {
    return this == ALWAYS || this == (inReplica ? REPLICA : ORIGIN);
  }
}
